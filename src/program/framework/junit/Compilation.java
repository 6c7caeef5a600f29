package ojudge;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** One use of javac, on the sources as they are now. */
final class Compilation {
    private static final List<String> OPTIONS =
        List.of("-proc:none", "-implicit:none", "-Xdiags:verbose", "-Xmaxerrs", "10000", "-d", BuildRecord.CLASSES);
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, Locale.ROOT, null);

    final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
    final Map<Source, Unit> units = new LinkedHashMap<>();
    private final JavacTask task;
    private final SourcePositions positions;

    /** A parsed source. */
    final class Unit {
        final Source source;
        final CompilationUnitTree tree;

        Unit(Source source, CompilationUnitTree tree) {
            this.source = source;
            this.tree = tree;
        }

        long start(Tree part) {
            return positions.getStartPosition(tree, part);
        }

        long end(Tree part) {
            return positions.getEndPosition(tree, part);
        }

        boolean holds(Tree part, long position) {
            return start(part) <= position && position < end(part);
        }

        void replace(Tree part, String text) {
            // A class that is never closed has no end.
            long end = end(part) < 0 ? source.getCharContent(true).length() : end(part);
            source.replace(start(part), end, text);
        }

        /** Empty, or the package's name and a dot. */
        String packagePrefix() {
            return tree.getPackageName() == null ? "" : tree.getPackageName() + ".";
        }

        String fullName(ClassTree type) {
            return packagePrefix() + type.getSimpleName();
        }

        List<ClassTree> classes() {
            List<ClassTree> classes = new ArrayList<>();
            for (Tree declaration : tree.getTypeDecls()) {
                if (declaration instanceof ClassTree) {
                    classes.add((ClassTree) declaration);
                }
            }
            return classes;
        }
    }

    /** Only parses. */
    Compilation(List<Source> sources) throws IOException {
        sources.forEach(Source::applyEdits);
        task = (JavacTask) COMPILER.getTask(null, FILES, this::note, OPTIONS, null, sources);
        positions = Trees.instance(task).getSourcePositions();
        for (CompilationUnitTree tree : task.parse()) {
            Source source = sources.get(units.size());
            units.put(source, new Unit(source, tree));
        }
    }

    private void note(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            errors.add(diagnostic);
        }
    }

    /** Writes the classes, unless there are errors. */
    void finish() throws IOException {
        if (errors.isEmpty()) {
            task.analyze();
        }
        if (errors.isEmpty()) {
            task.generate();
        }
    }
}
