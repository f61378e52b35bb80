package paredown;

import java.util.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.*;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs tests on the JUnit Platform. */
public final class JUnit5 implements Worker.Launcher, TestExecutionListener {
    private Report report;
    private TestPlan plan;

    @Override
    public void run(Map<Class<?>, Set<String>> tests, Report report) {
        this.report = report;
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        Map<String, Set<String>> wanted = new HashMap<>();
        tests.forEach((owner, methods) -> {
            request.selectors(DiscoverySelectors.selectClass(owner));
            wanted.put(owner.getName(), methods);
        });
        PostDiscoveryFilter filter = test -> {
            TestSource source = test.getSource().orElse(null);
            if (!(source instanceof MethodSource)) return FilterResult.includedIf(true);
            Set<String> methods = wanted.get(((MethodSource) source).getClassName());
            String method = ((MethodSource) source).getMethodName();
            return FilterResult.includedIf(
                    methods != null && (methods.isEmpty() || methods.contains(method)));
        };
        LauncherFactory.create().execute(request.filters(filter).build(), this);
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        this.plan = plan;
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report.skipped(owner(test), name(test), reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        if (thrown == null) {
            if (test.isTest()) report.passed(owner(test), name(test));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            report.skipped(owner(test), name(test), thrown.getMessage());
        } else {
            report.failed(owner(test), name(test), thrown);
        }
    }

    private String owner(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        if (source instanceof ClassSource) return ((ClassSource) source).getClassName();
        return plan.getParent(test).map(this::owner).orElse("");
    }

    private static String name(TestIdentifier test) {
        boolean isMethod = test.getSource().orElse(null) instanceof MethodSource;
        return test.isTest() || isMethod ? test.getLegacyReportingName() : "";
    }
}
