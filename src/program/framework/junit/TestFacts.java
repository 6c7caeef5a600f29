package ojudge;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** What a test's id and its class say of it: its names, its file, and the marks of Gradescope's annotation. */
final class TestFacts {
    private TestFacts() {}

    static Element testcase(String id, TestIdentifier test, BuildRecord record) {
        StringBuilder scope = new StringBuilder();
        StringBuilder name = new StringBuilder();
        StringBuilder positions = new StringBuilder();
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            String type = segment.getType();
            String value = segment.getValue();
            if (value.startsWith("#")) {
                positions.append('[').append(value.substring(1)).append(']');
            } else if (type.contains("class") || type.equals("runner")) {
                scope.append(scope.length() > 0 ? "." : "").append(value);
            } else if (!type.equals("engine")) {
                name.append(value.replaceAll("\\(.*", ""));
            }
        }
        Element testcase = new Element("testcase").with("id", id);
        testcase.with("classname", scope.toString()).with("name", name.toString() + positions);
        testcase.with("file", record.fileOf(outerClassOf(test)));
        Method method = methodOf(test);
        if (method != null) {
            testcase.with("source-name", scope + "." + method.getName());
            testcase.with("defined-in", record.fileOf(method.getDeclaringClass().getName()));
            addMarks(testcase, method);
        }
        return testcase;
    }

    /** Empty for an engine. */
    static String outerClassOf(TestIdentifier test) {
        List<UniqueId.Segment> segments = UniqueId.parse(test.getUniqueId()).getSegments();
        return segments.size() > 1 ? segments.get(1).getValue() : "";
    }

    /** Null if the test is no method, or if its method cannot be loaded. */
    static Method methodOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            return null;
        }
        // JUnit 4 adds a parametrised test's arguments to its method's name.
        String name = ((MethodSource) source).getMethodName().replaceAll("(?s)[^\\p{javaJavaIdentifierPart}].*", "");
        for (Class<?> type = load(((MethodSource) source).getClassName()); type != null; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return method;
                }
            }
        }
        return null;
    }

    /** Gradescope's libraries for Java each have a `@GradedTest`, with `points` or `max_score`. */
    private static void addMarks(Element testcase, Method method) {
        for (Annotation annotation : method.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                String points = valueOf(annotation, "points");
                testcase.with("weight", points.isEmpty() ? valueOf(annotation, "max_score") : points);
                testcase.with("visibility", valueOf(annotation, "visibility"));
            }
        }
    }

    private static String valueOf(Annotation annotation, String key) {
        try {
            Method getter = annotation.annotationType().getMethod(key);
            getter.setAccessible(true);
            return String.valueOf(getter.invoke(annotation));
        } catch (ReflectiveOperationException absent) {
            return "";
        }
    }

    /** Null if there is no such class. None of its code is run. */
    static Class<?> load(String className) {
        try {
            return Class.forName(className, false, TestFacts.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    static boolean marksTest(String annotation) {
        return annotation.matches("(.*\\.)?((Parameterized|Repeated)?Test|TestFactory|TestTemplate)");
    }

    /** Whether its author meant the class, or one inside it, to be run as tests. */
    static boolean isMeantToHaveTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (Arrays.stream(method.getAnnotations()).anyMatch(each -> marksTest(each.annotationType().getName()))) {
                return true;
            }
        }
        return Arrays.stream(type.getDeclaredClasses()).anyMatch(TestFacts::isMeantToHaveTests);
    }
}
