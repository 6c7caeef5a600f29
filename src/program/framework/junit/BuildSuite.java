package ojudge;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParameterizedTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import ojudge.Compilation.Unit;

/**
 * Compiles a suite with a submission, so that an error costs only the tests that it touches.
 *
 * <p>Whatever javac refuses is taken out, until the rest compiles: a student's file as a whole, and of the teacher's
 * files the smallest part that holds the error. What needed that part then has an error too, and inherits its cause.
 */
public final class BuildSuite {
    private static final int MOST_ROUNDS = 50;
    private static final int MOST_ERRORS_SHOWN = 10;

    private final List<Source> sources = new ArrayList<>();
    private final BuildRecord record = new BuildRecord();
    /** Why each class or member was taken out, by its simple name. */
    private final Map<String, CompileFault> takenOut = new HashMap<>();
    private final Set<String> studentsErrors = new LinkedHashSet<>();

    public static void main(String[] args) throws IOException {
        BuildSuite build = new BuildSuite();
        List<Path> testSources = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of(".ojudge/files"))) {
            String[] fields = line.split("\t", 2);
            if (line.endsWith(".java")) {
                Source source = new Source(Path.of(fields[1]), Source.Owner.valueOf(fields[0].toUpperCase(Locale.ROOT)));
                build.sources.add(source);
                if (source.owner == Source.Owner.SUITE) {
                    testSources.add(source.path);
                }
            }
        }
        build.compile();
        // A build that has no tests is made to show the student's own errors.
        if (testSources.isEmpty() && !build.studentsErrors.isEmpty()) {
            build.studentsErrors.forEach(System.err::println);
            System.exit(1);
        }
        build.record.save();
        // The student's code must find no expected values to read.
        for (Path path : testSources) {
            Files.delete(path);
        }
    }

    private void compile() throws IOException {
        if (!sources.isEmpty()) {
            Preparation.apply(new Compilation(sources).units.values(), record);
        }
        for (int round = 1; !sources.isEmpty(); round++) {
            Compilation compilation = new Compilation(sources);
            compilation.finish();
            if (compilation.errors.isEmpty()) {
                return;
            }
            if (round == MOST_ROUNDS || compilation.errors.stream().anyMatch(error -> !(error.getSource() instanceof Source))) {
                compilation.errors.forEach(System.err::println);
                System.exit(1);
            }
            takeOutErrors(compilation);
            if (record.wholeFault().isPresent()) {
                return;
            }
        }
    }

    private void takeOutErrors(Compilation compilation) {
        Map<Unit, List<Diagnostic<?>>> errors = new LinkedHashMap<>();
        for (Diagnostic<?> error : compilation.errors) {
            errors.computeIfAbsent(compilation.units.get((Source) error.getSource()), unit -> new ArrayList<>()).add(error);
        }
        // The tests' errors may be mere consequences of the student's.
        boolean isStudentAtFault = errors.keySet().stream().anyMatch(unit -> unit.source.isStudents());
        errors.forEach((unit, ofUnit) -> {
            if (unit.source.isStudents()) {
                takeOutStudentsFile(unit, ofUnit);
            } else if (!isStudentAtFault) {
                ofUnit.forEach(error -> takeOutPart(unit, error));
            }
        });
    }

    private void takeOutStudentsFile(Unit unit, List<Diagnostic<?>> errors) {
        Diagnostic<?> first = errors.get(0);
        String messages = errors.stream().limit(MOST_ERRORS_SHOWN).map(error -> describe(unit, error)).collect(Collectors.joining("\n"));
        CompileFault own = new CompileFault("", unit.source.path + ":" + first.getLineNumber(), messages);
        CompileFault fault = takenOut.getOrDefault(nameAt(unit, first.getPosition()), own);
        studentsErrors.add(fault.getMessage());
        takeOutFile(unit, fault);
        if (sources.stream().noneMatch(Source::isStudents)) {
            record.setWholeFault(fault);
        }
    }

    private void takeOutFile(Unit unit, CompileFault fault) {
        sources.remove(unit.source);
        unit.classes().forEach(type -> takenOut.putIfAbsent(type.getSimpleName().toString(), fault));
        takenOut.putIfAbsent(unit.source.path.getFileName().toString().replaceFirst("\\.java$", ""), fault);
    }

    private void takeOutPart(Unit unit, Diagnostic<?> error) {
        long position = error.getPosition();
        String name = nameAt(unit, position);
        CompileFault fault = takenOut.getOrDefault(name, new CompileFault(name, "", describe(unit, error)));
        record.addTeachersFault(unit.source.path.toString(), fault);
        for (ImportTree line : unit.tree.getImports()) {
            if (unit.holds(line, position)) {
                unit.replace(line, "");
                return;
            }
        }
        for (ClassTree type : unit.classes()) {
            if (unit.holds(type, position)) {
                takeOutOfClass(unit, type, position, fault);
                return;
            }
        }
        takeOutFile(unit, fault);
    }

    private void takeOutOfClass(Unit unit, ClassTree type, long position, CompileFault fault) {
        Tree member = type.getMembers().stream().filter(each -> unit.holds(each, position)).findFirst().orElse(null);
        if (member instanceof ClassTree) {
            takeOutOfClass(unit, (ClassTree) member, position, fault);
        } else if (member instanceof MethodTree && canThrowInstead(unit, (MethodTree) member, position)) {
            unit.replace(((MethodTree) member).getBody(), fault.asBody());
        } else if (member instanceof MethodTree && runsOnlyOnDemand((MethodTree) member)) {
            takeOut(unit, member, ((MethodTree) member).getName(), fault);
        } else if (member instanceof VariableTree && ((VariableTree) member).getModifiers().getAnnotations().isEmpty()) {
            takeOut(unit, member, ((VariableTree) member).getName(), fault);
        } else {
            takeOut(unit, type, type.getSimpleName(), fault);
        }
    }

    private static boolean canThrowInstead(Unit unit, MethodTree method, long position) {
        Tree body = method.getBody();
        return body != null && unit.holds(body, position) && !CompileFault.isBody(unit.source.between(unit.start(body), unit.end(body)));
    }

    /** Whether the method is a test or a helper. Without one such as `@AfterEach`, the other tests would check less. */
    private static boolean runsOnlyOnDemand(MethodTree method) {
        List<String> annotations =
            method.getModifiers().getAnnotations().stream().map(each -> each.getAnnotationType().toString()).collect(Collectors.toList());
        boolean isCalledImplicitly = method.getName().toString().matches("<init>|setUp|tearDown");
        return annotations.isEmpty() ? !isCalledImplicitly : annotations.stream().anyMatch(TestFacts::marksTest);
    }

    private void takeOut(Unit unit, Tree part, CharSequence name, CompileFault fault) {
        unit.replace(part, "");
        takenOut.putIfAbsent(name.toString(), fault);
        record.addTeachersFault(name.toString(), fault);
    }

    private static String describe(Unit unit, Diagnostic<?> error) {
        String[] lines = error.getMessage(Locale.ROOT).split("\n", 2);
        String code = unit.source.originalLine(error.getLineNumber()).strip();
        String details = lines.length > 1 ? "\n" + lines[1] : "";
        return unit.source.path + ":" + error.getLineNumber() + ": error: " + lines[0] + "\n    " + code + details;
    }

    /** The name that the innermost expression at this position uses, or nothing. */
    private static String nameAt(Unit unit, long position) {
        List<Tree> around = new ArrayList<>(List.of(unit.tree));
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void nothing) {
                if (tree != null && unit.holds(tree, position)) {
                    around.add(tree);
                }
                return super.scan(tree, nothing);
            }
        }.scan(unit.tree, null);
        return nameIn(around.get(around.size() - 1));
    }

    private static String nameIn(Tree tree) {
        switch (tree.getKind()) {
            case IDENTIFIER: return ((IdentifierTree) tree).getName().toString();
            case MEMBER_SELECT: return ((MemberSelectTree) tree).getIdentifier().toString();
            case MEMBER_REFERENCE: return ((MemberReferenceTree) tree).getName().toString();
            case METHOD_INVOCATION: return nameIn(((MethodInvocationTree) tree).getMethodSelect());
            case NEW_CLASS: return nameIn(((NewClassTree) tree).getIdentifier());
            case PARAMETERIZED_TYPE: return nameIn(((ParameterizedTypeTree) tree).getType());
            default: return "";
        }
    }
}
