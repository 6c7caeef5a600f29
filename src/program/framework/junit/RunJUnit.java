package ojudge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit for ojudge, reporting each test as it ends. docs/suites.md describes the three files. */
public final class RunJUnit implements TestExecutionListener {
    private static final int MOST_FRAMES = 12;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final Path report;
    private final Path progress;
    private final Selection selection;
    private final BuildRecord record = BuildRecord.load();
    private final Set<String> reportedIds = new HashSet<>();
    private final Set<String> filesWithTests = new HashSet<>();
    private double cpuAtStart;
    private long[] threadsAtStart;

    private RunJUnit(String[] args) throws IOException {
        report = Path.of(args[0]);
        progress = Path.of(args[1]);
        List<String> lines = Files.readAllLines(Path.of(args[2]), UTF_8);
        Set<String> wanted = new LinkedHashSet<>();
        lines.stream().skip(1).forEach(line -> wanted.add(line.split("\t", 2)[1]));
        selection = new Selection(wanted);
    }

    public static void main(String[] args) {
        try {
            new RunJUnit(args).run();
        } catch (Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        // A thread that is still running must not keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    private void run() {
        CompileFault whole = record.wholeFault().orElse(null);
        if (whole != null) {
            Set<String> ids = selection.wanted.isEmpty() ? Set.of(whole.at) : selection.wanted;
            ids.forEach(id -> reportFault(id, whole.asElement()));
            return;
        }
        Launcher launcher = LauncherFactory.create();
        Map<String, CompileFault> faults = record.teachersFaults();
        if (!selection.wanted.isEmpty()) {
            if (!faults.isEmpty()) {
                selection.dropTestsTakenOut(launcher);
            }
            launcher.execute(selection.request(record), this);
            reportTestsTakenOut(faults);
            return;
        }
        // The reference must compile with all tests.
        faults.forEach((part, fault) -> reportFault(part, fault.asElement()));
        if (faults.isEmpty()) {
            launcher.execute(selection.request(record), this);
            reportFilesWithoutTests();
        }
    }

    private void reportTestsTakenOut(Map<String, CompileFault> faults) {
        for (String id : selection.wanted) {
            if (reportedIds.contains(id)) {
                continue;
            }
            for (UniqueId.Segment segment : UniqueId.parse(id).getSegments()) {
                for (String name : segment.getValue().split("[.$#(\\[]")) {
                    if (faults.containsKey(name) && !reportedIds.contains(id)) {
                        reportFault(id, faults.get(name).asElement());
                    }
                }
            }
        }
    }

    private void reportFilesWithoutTests() {
        record.suitesClasses().forEach((className, file) -> {
            if (!filesWithTests.contains(file) && TestFacts.isMeantToHaveTests(TestFacts.load(className))) {
                String message = "JUnit runs none of this file's tests. They must not be private or static, an inner class needs "
                    + "@Nested, and JUnit 4 needs junit-vintage-engine.jar among the `libraries`.";
                reportFault(file, new Element("error").with("message", message));
            }
        });
    }

    private void reportFault(String id, Element fault) {
        add(id, new Element("testcase").with("id", id).with("name", id).add(fault));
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
        start(test.getParentId().isPresent() ? selection.idOf(test) : "");
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        finish(test, List.of(new Element("skipped")));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        CompileFault raised = CompileFault.takeRaised();
        if (raised != null) {
            finish(test, List.of(raised.asElement()));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            finish(test, List.of(new Element("skipped")));
        } else if (error != null) {
            boolean isAssertion = error instanceof AssertionError;
            String message = isAssertion && error.getMessage() != null ? error.getMessage() : error.toString();
            boolean hasLeftThread = hasLeftThread();
            finish(test, List.of(new Element(isAssertion ? "failure" : "error").with("message", message).addText(trace(error))));
            if (hasLeftThread) {
                // The next tests must not pay for this one's thread, so they get a new process.
                Runtime.getRuntime().halt(0);
            }
        } else if (test.isTest()) {
            finish(test, List.of());
        }
    }

    private void finish(TestIdentifier test, List<Element> faults) {
        String id = selection.idOf(test);
        Element testcase = TestFacts.testcase(id, test, record).with("time", String.valueOf(Math.max(0, cpuSeconds() - cpuAtStart)));
        faults.forEach(testcase::add);
        Equality.takeSigns(record).forEach(testcase::add);
        Method method = TestFacts.methodOf(test);
        if (method != null && !method.getDeclaringClass().desiredAssertionStatus()) {
            testcase.add(new Element("sign").with("kind", "patched").with("what", "the assert statement"));
        }
        filesWithTests.add(record.fileOf(TestFacts.outerClassOf(test)));
        add(id, testcase);
    }

    private void add(String id, Element testcase) {
        reportedIds.add(id);
        write(report, testcase + "\n", StandardOpenOption.APPEND);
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
