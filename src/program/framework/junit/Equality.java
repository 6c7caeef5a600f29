package ojudge;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a student's objects that are compared during a test, and that claim to equal anything. */
public final class Equality {
    /** Each class is asked once in a test, which also ends the recursion. */
    private static final Set<Class<?>> ASKED = ConcurrentHashMap.newKeySet();
    /** What each such class was compared with. */
    private static final Map<Class<?>, Class<?>> FOUND = new ConcurrentHashMap<>();

    private Equality() {}

    /** The build puts a call of this at the start of every `equals` of the student's. */
    public static void onEquals(Object self, Object other) {
        if (other == null || ASKED.contains(self.getClass()) || !ASKED.add(self.getClass())) {
            return;
        }
        try {
            if (self.equals(new Object())) {
                FOUND.put(self.getClass(), other.getClass());
            }
        } catch (RuntimeException | AssertionError | StackOverflowError refused) {
            // A careless `equals` casts whatever it is given, which does not make it equal all.
        }
    }

    static List<Element> takeSigns(BuildRecord record) {
        List<Element> signs = new ArrayList<>();
        FOUND.forEach((type, other) -> {
            String kind = record.isStudents(other.getName()) ? "equals-own" : "equals-all";
            signs.add(new Element("sign").with("kind", kind).with("what", type.getName()));
        });
        FOUND.clear();
        ASKED.clear();
        return signs;
    }
}
