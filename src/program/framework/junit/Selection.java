package ojudge;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.SelectorResolutionResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.discovery.UniqueIdSelector;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * Selects the wanted tests by their ids.
 *
 * <p>JUnit 4's own ids hold a parametrised test's arguments, which may vary. So here those tests are known by their
 * positions, and are picked out of their whole class.
 */
final class Selection implements PostDiscoveryFilter {
    private static final String JUNIT_4 = "[engine:junit-vintage]";

    /** Empty in the reference's run, which is to find the tests. */
    final Set<String> wanted;
    private final Set<DiscoverySelector> selectors = new LinkedHashSet<>();
    /** By JUnit 4's own ids. */
    private final Map<String, String> ids = new HashMap<>();

    Selection(Set<String> wanted) {
        this.wanted = wanted;
        for (String id : wanted) {
            UniqueId whole = UniqueId.parse(id);
            boolean isPickedFromClass = id.startsWith(JUNIT_4);
            selectors.add(DiscoverySelectors.selectUniqueId(isPickedFromClass ? UniqueId.parse(JUNIT_4).append(whole.getSegments().get(1)) : whole));
        }
    }

    LauncherDiscoveryRequest request(BuildRecord record) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().filters(this);
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        if (wanted.isEmpty()) {
            ClassNameFilter isTeachers = name -> FilterResult.includedIf(!record.isStudents(name) && !name.startsWith("ojudge."));
            return request.selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(BuildRecord.CLASSES)))).filters(isTeachers).build();
        }
        // A test that cannot be found must not stop the others.
        request.configurationParameter("junit.platform.discovery.listener.default", "logging");
        return request.selectors(new ArrayList<>(selectors)).build();
    }

    /** Asks JUnit which of the wanted tests it cannot find. Since 5.13 one such id would stop all tests. */
    void dropTestsTakenOut(Launcher launcher) {
        LauncherDiscoveryListener dropsUnknown = new LauncherDiscoveryListener() {
            @Override
            public void selectorProcessed(UniqueId engine, DiscoverySelector selector, SelectorResolutionResult result) {
                boolean isOfEngine = selector instanceof UniqueIdSelector && ((UniqueIdSelector) selector).getUniqueId().hasPrefix(engine);
                if (isOfEngine && result.getStatus() != SelectorResolutionResult.Status.RESOLVED) {
                    selectors.remove(selector);
                }
            }
        };
        launcher.discover(LauncherDiscoveryRequestBuilder.request()
            .selectors(new ArrayList<>(selectors))
            .listeners(dropsUnknown)
            // By these two, an unknown id does not end the discovery.
            .configurationParameter("junit.platform.discovery.listener.default", "logging")
            .configurationParameter("junit.platform.discovery.issue.failure.phase", "execution")
            .build());
    }

    String idOf(TestIdentifier test) {
        return ids.getOrDefault(test.getUniqueId(), test.getUniqueId());
    }

    @Override
    public FilterResult apply(TestDescriptor test) {
        String own = test.getUniqueId().toString();
        if (!own.startsWith(JUNIT_4)) {
            return FilterResult.includedIf(true);
        }
        // Positions are counted before any test is removed.
        if (ids.isEmpty()) {
            TestDescriptor root = test.getParent().orElse(test);
            addIds(root, root.getUniqueId());
        }
        return FilterResult.includedIf(wanted.isEmpty() || wanted.contains(ids.get(own)));
    }

    private void addIds(TestDescriptor test, UniqueId id) {
        String own = test.getUniqueId().toString();
        ids.put(own, wanted.contains(own) ? own : id.toString());
        int position = 0;
        for (TestDescriptor child : test.getChildren()) {
            position++;
            UniqueId.Segment last = child.getUniqueId().getLastSegment();
            String value = last.getValue().replaceAll("(?s)\\[.*", "#" + position);
            addIds(child, id.append(last.getType(), value));
        }
    }
}
