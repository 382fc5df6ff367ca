package io.ttcensus.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Appends each skipped test's class and reason to a list for {@code scripts/skips}, which all of a module's test JVMs
 * share. Surefire's reports cannot be used: they leave out a class that skips in {@code @BeforeAll}.
 */
public final class SkipLog implements TestExecutionListener {
    private final Path file;
    private final List<String> lines = new ArrayList<>();
    private TestPlan plan;

    public SkipLog() {
        this(Path.of("target/skipped.tsv"));
    }

    public SkipLog(Path file) {
        this.file = file;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        lines.clear();
    }

    @Override
    public void executionSkipped(TestIdentifier skipped, String reason) {
        String oneLine = reason.replace("Assumption failed: ", "").strip().replaceAll("\\s+", " ");
        Stream.concat(Stream.of(skipped), plan.getDescendants(skipped).stream())
                .filter(each -> plan.getChildren(each).isEmpty())
                .forEach(test -> lines.add(className(test) + "\t" + oneLine + "\n"));
    }

    @Override
    public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            executionSkipped(
                    finished, result.getThrowable().map(Throwable::getMessage).orElse("no reason given"));
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan finished) {
        try {
            Files.writeString(file, String.join("", lines), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String className(TestIdentifier test) {
        return test.getSource().orElse(null) instanceof MethodSource method
                ? method.getJavaClass().getSimpleName()
                : test.getDisplayName();
    }
}
