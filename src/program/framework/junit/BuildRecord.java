package ojudge;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/** What the build tells the run: whose each class is, and what was taken out. */
final class BuildRecord {
    static final String CLASSES = ".ojudge/classes";
    private static final Path FILE = Path.of(".ojudge/build.properties");
    private static final String SUITES_CLASS = "suite:";
    private static final String STUDENTS_CLASS = "student:";
    private static final String TEACHERS_FAULT = "teacher-fault:";
    private static final String WHOLE_FAULT = "whole-fault";

    private final Properties entries = new Properties();

    /** Empty after a `build` of the user's own. */
    static BuildRecord load() throws IOException {
        BuildRecord record = new BuildRecord();
        if (Files.exists(FILE)) {
            try (Reader reader = Files.newBufferedReader(FILE)) {
                record.entries.load(reader);
            }
        }
        return record;
    }

    void save() throws IOException {
        try (Writer writer = Files.newBufferedWriter(FILE)) {
            entries.store(writer, null);
        }
    }

    void addClass(String name, Source source) {
        if (source.owner != Source.Owner.SUPPLIED) {
            entries.put((source.isStudents() ? STUDENTS_CLASS : SUITES_CLASS) + name, source.path.toString());
        }
    }

    /** `part` is a file's path, or the simple name of a class or a member that was taken out. */
    void addTeachersFault(String part, CompileFault fault) {
        entries.putIfAbsent(TEACHERS_FAULT + part, fault.encode());
    }

    void setWholeFault(CompileFault fault) {
        entries.put(WHOLE_FAULT, fault.encode());
    }

    /** Present if none of the student's files compiles. */
    Optional<CompileFault> wholeFault() {
        return Optional.ofNullable(entries.getProperty(WHOLE_FAULT)).map(CompileFault::decode);
    }

    boolean isStudents(String className) {
        return entries.containsKey(STUDENTS_CLASS + topLevel(className));
    }

    /** The file of a class of the suite's, or nothing. */
    String fileOf(String className) {
        return entries.getProperty(SUITES_CLASS + topLevel(className), "");
    }

    /** The file of each top-level class of the suite's. */
    Map<String, String> suitesClasses() {
        return startingWith(SUITES_CLASS);
    }

    Map<String, CompileFault> teachersFaults() {
        Map<String, CompileFault> faults = new TreeMap<>();
        startingWith(TEACHERS_FAULT).forEach((part, encoded) -> faults.put(part, CompileFault.decode(encoded)));
        return faults;
    }

    private Map<String, String> startingWith(String prefix) {
        Map<String, String> found = new TreeMap<>();
        for (String key : entries.stringPropertyNames()) {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), entries.getProperty(key));
            }
        }
        return found;
    }

    private static String topLevel(String className) {
        return className.split("\\$")[0];
    }
}
