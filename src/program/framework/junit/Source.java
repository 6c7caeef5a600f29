package ojudge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.SimpleJavaFileObject;

/** A source file that is edited in memory. Edits keep each line's number. */
final class Source extends SimpleJavaFileObject {
    /** As program/build/suite.rs lists them. Of two classes with one name, the earlier owner's counts. */
    enum Owner { SUITE, SUPPLIED, EXPECTED, OWN }

    private static final class Edit {
        int end;
        String text;
    }

    final Path path;
    final Owner owner;
    private final String original;
    private String text;
    /** By where they start in the text that was last compiled. */
    private final TreeMap<Integer, Edit> edits = new TreeMap<>();

    Source(Path path, Owner owner) throws IOException {
        super(path.toUri(), Kind.SOURCE);
        this.path = path;
        this.owner = owner;
        original = new String(Files.readAllBytes(path), UTF_8).replaceFirst("^\uFEFF", "");
        text = original;
    }

    boolean isStudents() {
        return owner == Owner.EXPECTED || owner == Owner.OWN;
    }

    String originalLine(long number) {
        return original.lines().skip(Math.max(0, number - 1)).findFirst().orElse("");
    }

    String between(long start, long end) {
        return text.substring((int) start, (int) end);
    }

    /** Takes effect at the next {@link #applyEdits}. An edit inside another one is lost. */
    void replace(long start, long end, String replacement) {
        Edit edit = new Edit();
        edit.end = (int) end;
        edit.text = replacement + between(start, end).replaceAll("[^\r\n]", "");
        edits.merge((int) start, edit, (first, second) -> second.end > first.end ? second : first);
    }

    void applyEdits() {
        StringBuilder edited = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, Edit> edit : edits.entrySet()) {
            if (edit.getKey() >= copied) {
                edited.append(text, copied, edit.getKey()).append(edit.getValue().text);
                copied = edit.getValue().end;
            }
        }
        text = edited.append(text, copied, text.length()).toString();
        edits.clear();
    }

    @Override
    public CharSequence getCharContent(boolean ignoresEncodingErrors) {
        return text;
    }

    /** A public class may lie in a file of any name. */
    @Override
    public boolean isNameCompatible(String className, Kind kind) {
        return className.contains("-") ? path.endsWith(className + kind.extension) : kind == Kind.SOURCE;
    }
}
