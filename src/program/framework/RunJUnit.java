// Runs JUnit 5 for ojudge, reporting each test as it ends. docs/suites.md describes the three files.
package ojudge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

public final class RunJUnit implements TestExecutionListener {
    private static final int LONGEST_TEXT = 4000;
    private static final int MOST_FRAMES = 12;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private Path report;
    private Path progress;
    private double cpuAtStart;
    private long[] threadsAtStart;

    public static void main(String[] args) throws IOException {
        RunJUnit run = new RunJUnit();
        run.report = Paths.get(args[0]);
        run.progress = Paths.get(args[1]);
        List<String> wanted = Files.readAllLines(Paths.get(args[2]), UTF_8);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String line : wanted.subList(1, wanted.size())) {
            request.selectors(DiscoverySelectors.selectUniqueId(line.split("\t", 2)[1]));
        }
        if (wanted.size() == 1) {
            request.selectors(DiscoverySelectors.selectClasspathRoots(Collections.singleton(Paths.get(".ojudge/classes"))));
        }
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

    /** Whether a thread that the current test has started is still at work. */
    private boolean hasLeftThread() {
        for (ThreadInfo thread : THREADS.getThreadInfo(THREADS.getAllThreadIds())) {
            boolean isRunning = thread != null && thread.getThreadState() == Thread.State.RUNNABLE;
            if (isRunning && Arrays.stream(threadsAtStart).noneMatch(id -> id == thread.getThreadId())) {
                return true;
            }
        }
        return false;
    }

    private void start(String id) {
        write(progress, id, StandardOpenOption.TRUNCATE_EXISTING);
        cpuAtStart = cpuSeconds();
        threadsAtStart = THREADS.getAllThreadIds();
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
            boolean hasLeftThread = hasLeftThread();
            finish(test, "<" + tag + " message=\"" + escape(message) + "\">" + escape(trace(error)) + "</" + tag + ">");
            if (hasLeftThread) {
                // The next tests must not pay for this one's thread, so they get a new process.
                Runtime.getRuntime().halt(0);
            }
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
        String sourceName = scope + "." + name.toString().replaceAll("(?s)\\[.*", "");
        String facts = " id=\"" + escape(test.getUniqueId()) + "\" source-name=\"" + escape(sourceName) + "\" classname=\"" + escape(scope.toString())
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
