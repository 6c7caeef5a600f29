package ojudge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/** Why a part of the tests does not compile. A method whose body was taken out throws this. */
public final class CompileFault extends Error {
    private static final long serialVersionUID = 1;
    private static final String BODY_START = "{ throw ojudge.CompileFault.raise(\"";
    private static final int LONGEST_MESSAGE = 4000;
    /** Kept, since a test that expects any exception would catch it. */
    private static volatile CompileFault lastRaised;

    /** The name that the tests use and the submission lacks. May be empty. */
    final String missing;
    /** The file and line of the student's own first error. Empty if the error is in the tests. */
    final String at;

    CompileFault(String missing, String at, String message) {
        super(message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
        this.missing = missing;
        this.at = at;
    }

    public static CompileFault raise(String encoded) {
        lastRaised = decode(encoded);
        return lastRaised;
    }

    /** Null if none was raised since the last call. */
    static CompileFault takeRaised() {
        CompileFault raised = lastRaised;
        lastRaised = null;
        return raised;
    }

    /** A text that needs no escapes in a source. */
    String encode() {
        return Base64.getEncoder().encodeToString(String.join("\0", missing, at, getMessage()).getBytes(UTF_8));
    }

    static CompileFault decode(String encoded) {
        String[] fields = new String(Base64.getDecoder().decode(encoded), UTF_8).split("\0", 3);
        return new CompileFault(fields[0], fields[1], fields[2]);
    }

    String asBody() {
        return BODY_START + encode() + "\"); }";
    }

    static boolean isBody(String code) {
        return code.startsWith(BODY_START);
    }

    Element asElement() {
        return new Element("error").with("kind", "compile").with("missing", missing).with("at", at).with("message", getMessage());
    }
}
