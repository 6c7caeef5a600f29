// Runs JUnit 5 for ojudge, reporting each test as it ends. docs/suites.md describes the three files.
package ojudge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

public final class RunJUnit implements TestExecutionListener {
    /** The exit codes that a shell reports for SIGPROF and SIGALRM. */
    private static final int OUT_OF_CPU_TIME = 155;
    private static final int OUT_OF_WALL_TIME = 142;

    private static final int LONGEST_TEXT = 4000;
    private static final int MOST_FRAMES = 12;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Map<String, Double> limits = new HashMap<>();
    private Path report;
    private Path progress;
    private double usualLimit;
    /** The running test's limit, in CPU seconds. 0 is no limit. */
    private double limit;
    private double cpuAtStart;
    private double wallAtStart;

    public static void main(String[] args) throws IOException {
        RunJUnit run = new RunJUnit();
        run.report = Paths.get(args[0]);
        run.progress = Paths.get(args[1]);
        List<String> wanted = Files.readAllLines(Paths.get(args[2]), UTF_8);
        run.usualLimit = Double.parseDouble(wanted.get(0));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String line : wanted.subList(1, wanted.size())) {
            String[] parts = line.split("\t", 2);
            run.limits.put(parts[1], Double.parseDouble(parts[0]));
            request.selectors(DiscoverySelectors.selectUniqueId(parts[1]));
        }
        if (run.limits.isEmpty()) {
            request.selectors(DiscoverySelectors.selectClasspathRoots(Collections.singleton(Paths.get(".ojudge/classes"))));
        }
        Thread watchdog = new Thread(run::watch);
        watchdog.setDaemon(true);
        watchdog.start();
        try {
            LauncherFactory.create().execute(request.build(), run);
        } catch (Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        // A thread that is still running must not keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    /** The CPU time of the program's threads, without the JIT compiler and the garbage collector. */
    private static double cpuSeconds() {
        long nanoseconds = 0;
        for (long thread : THREADS.getAllThreadIds()) {
            nanoseconds += Math.max(0, THREADS.getThreadCpuTime(thread));
        }
        return nanoseconds / 1e9;
    }

    private synchronized void watch() {
        while (true) {
            if (limit > 0 && cpuSeconds() - cpuAtStart > limit) {
                Runtime.getRuntime().halt(OUT_OF_CPU_TIME);
            }
            if (limit > 0 && System.nanoTime() / 1e9 - wallAtStart > 3 * limit + 1) {
                Runtime.getRuntime().halt(OUT_OF_WALL_TIME);
            }
            try {
                wait(50);
            } catch (InterruptedException ignored) {
                // Only a test would interrupt the watchdog, which must go on.
            }
        }
    }

    private synchronized void start(String id) {
        write(progress, id, StandardOpenOption.TRUNCATE_EXISTING);
        limit = limits.getOrDefault(id, usualLimit);
        cpuAtStart = cpuSeconds();
        wallAtStart = System.nanoTime() / 1e9;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        start(test.getParentId().isPresent() ? test.getUniqueId() : "");
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        finish(test, "<skipped/>");
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            finish(test, "<skipped/>");
        } else if (error != null) {
            boolean isAssertion = error instanceof AssertionError;
            String message = isAssertion && error.getMessage() != null ? error.getMessage() : error.toString();
            String tag = isAssertion ? "failure" : "error";
            finish(test, "<" + tag + " message=\"" + escape(message) + "\">" + escape(trace(error)) + "</" + tag + ">");
        } else if (test.isTest()) {
            finish(test, "");
        }
    }

    private void finish(TestIdentifier test, String fault) {
        StringBuilder scope = new StringBuilder();
        StringBuilder name = new StringBuilder();
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            String type = segment.getType();
            String value = segment.getValue();
            if (type.endsWith("class") || type.equals("runner")) {
                scope.append(scope.length() > 0 ? "." : "").append(value);
            } else if (value.startsWith("#")) {
                name.append('[').append(value.substring(1)).append(']');
            } else if (!type.equals("engine")) {
                name.append(value.replaceAll("\\(.*", ""));
            }
        }
        String facts = " id=\"" + escape(test.getUniqueId()) + "\" classname=\"" + escape(scope.toString())
            + "\" name=\"" + escape(name.toString()) + "\" time=\"" + Math.max(0, cpuSeconds() - cpuAtStart) + "\"";
        write(report, "<testcase" + facts + ">" + fault + "</testcase>\n", StandardOpenOption.APPEND);
        start("");
    }

    /** A stack trace without the frames of the framework and of the runtime. */
    private static String trace(Throwable error) {
        StringBuilder text = new StringBuilder();
        for (int depth = 0; error != null && depth < 4; error = error.getCause(), depth++) {
            text.append(depth > 0 ? "Caused by: " : "").append(error).append('\n');
            int shown = 0;
            for (StackTraceElement frame : error.getStackTrace()) {
                if (!frame.getClassName().matches("(org\\.junit|org\\.assertj|java|jdk|sun|ojudge)\\..*") && shown++ < MOST_FRAMES) {
                    text.append("    at ").append(frame).append('\n');
                }
            }
        }
        return text.toString();
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().limit(LONGEST_TEXT).forEach(point -> {
            if (point == '\n' || point == '\t' || "<>&\"".indexOf(point) >= 0) {
                escaped.append("&#").append(point).append(';');
            } else {
                boolean isAllowed = point >= ' ' && point < 0xd800 || point >= 0xe000 && point < 0xfffe || point > 0xffff;
                escaped.appendCodePoint(isAllowed ? point : '?');
            }
        });
        return escaped.toString();
    }

    private static void write(Path path, String text, StandardOpenOption how) {
        // A test may have left this thread interrupted, which would close the file.
        Thread.interrupted();
        try {
            Files.write(path, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.WRITE, how);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
