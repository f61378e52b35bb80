package paredown;

import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.*;

/** Runs tests with JUnit 4, and those of JUnit 3 through it. */
public final class JUnit4 extends RunListener implements Worker.Launcher {
    private final Set<Description> settled = Collections.synchronizedSet(new HashSet<>());
    private Report report;

    @Override
    public void run(Map<Class<?>, Set<String>> tests, Report report) {
        this.report = report;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        tests.forEach((owner, methods) -> {
            Request all = Request.aClass(owner);
            core.run(methods.isEmpty() ? all : all.filterWith(only(methods)));
        });
    }

    @Override
    public void testStarted(Description test) {
        settled.remove(test);
    }

    @Override
    public void testFailure(Failure failure) {
        Description test = failure.getDescription();
        if (settled.add(test)) report.failed(test.getClassName(), name(test), failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        Description test = failure.getDescription();
        if (settled.add(test)) report.skipped(test.getClassName(), name(test), failure.getMessage());
    }

    @Override
    public void testIgnored(Description test) {
        report.skipped(test.getClassName(), name(test), "ignored");
    }

    @Override
    public void testFinished(Description test) {
        if (settled.add(test)) report.passed(test.getClassName(), name(test));
    }

    private static String name(Description test) {
        return test.getMethodName() == null ? "" : test.getMethodName();
    }

    private static Filter only(Set<String> methods) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return methods.contains(name(test).replaceFirst("(?s)[\\[(].*", ""))
                        || test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return methods.toString();
            }
        };
    }
}
