package ojudge;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import ojudge.Compilation.Unit;

/** The edits that are made before anything is compiled. */
final class Preparation {
    private Preparation() {}

    static void apply(Collection<Unit> units, BuildRecord record) {
        List<Unit> ranked = new ArrayList<>(units);
        ranked.sort(Comparator.comparing((Unit unit) -> unit.source.owner)
            .thenComparing(unit -> !isNamedAfterClass(unit))
            .thenComparing(unit -> unit.source.path.getNameCount()));
        Set<String> declared = new HashSet<>();
        Set<String> studentsClasses = new HashSet<>();
        for (Unit unit : ranked) {
            for (ClassTree type : unit.classes()) {
                String name = unit.fullName(type);
                if (unit.source.isStudents() && (declared.contains(name) || name.startsWith("ojudge."))) {
                    // A backup, or a class that would stand in for the teacher's or the runner's.
                    unit.replace(type, "");
                    continue;
                }
                declared.add(name);
                record.addClass(name, unit.source);
                if (unit.source.isStudents()) {
                    studentsClasses.add(name);
                    watchEquals(unit, type);
                }
            }
        }
        for (Unit unit : units) {
            if (!unit.source.isStudents()) {
                preferFramework(unit, studentsClasses);
            }
        }
    }

    private static boolean isNamedAfterClass(Unit unit) {
        return unit.classes().stream().anyMatch(type -> unit.source.path.endsWith(type.getSimpleName() + ".java"));
    }

    /** A student's class `Test` or `Assertions` would hide the one that a test imports by `*`. */
    private static void preferFramework(Unit unit, Set<String> studentsClasses) {
        for (ImportTree line : unit.tree.getImports()) {
            String imported = line.getQualifiedIdentifier().toString();
            if (line.isStatic() || !imported.endsWith("*")) {
                continue;
            }
            StringBuilder imports = new StringBuilder();
            for (String own : studentsClasses) {
                String name = own.substring(own.lastIndexOf('.') + 1);
                String hidden = imported.replace("*", name);
                if (own.equals(unit.packagePrefix() + name) && isInLibrary(hidden) && isFrameworkName(name, unit)) {
                    imports.append("import ").append(hidden).append("; ");
                }
            }
            unit.source.replace(unit.start(line), unit.start(line), imports.toString());
        }
    }

    private static boolean isInLibrary(String className) {
        return ClassLoader.getSystemResource(className.replace('.', '/') + ".class") != null;
    }

    /** An exercise may well be about a class `Order` or `Tag`, which JUnit has too. */
    private static boolean isFrameworkName(String name, Unit unit) {
        Pattern asAnnotation = Pattern.compile("@" + Pattern.quote(name) + "\\b");
        return name.matches("Assert(ions)?|Assum(e|ptions)") || asAnnotation.matcher(unit.source.getCharContent(true)).find();
    }

    /** Has each `equals` begin with a call of {@link Equality#onEquals}. */
    private static void watchEquals(Unit unit, ClassTree type) {
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree method, Void nothing) {
                boolean isEquals = method.getName().contentEquals("equals") && method.getParameters().size() == 1;
                if (isEquals && method.getBody() != null && !method.getModifiers().getFlags().contains(Modifier.STATIC)) {
                    VariableTree other = method.getParameters().get(0);
                    long inside = unit.start(method.getBody()) + 1;
                    unit.source.replace(inside, inside, "ojudge.Equality.onEquals(this, " + other.getName() + ");");
                }
                return super.visitMethod(method, nothing);
            }
        }.scan(type, null);
    }
}
