package io.ttcensus.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests that run on every build of the C probe: plain, sanitized, and with fast maths. */
@ParameterizedClass
@EnumSource(Script.class)
abstract class EachBuild {
    @Parameter
    Script script;

    @TempDir
    Path segments;

    /** Runs a program that must leave stderr alone, and returns the lines that it printed. */
    List<String> run(String lines, String... variables) {
        Command.Result result = script.run(segments, lines, variables);
        assertThat(result.err()).isEmpty();
        return result.out().lines().toList();
    }

    Census census() {
        try {
            return SegmentFolders.read(segments);
        } catch (IOException | BadSegmentException e) {
            throw new AssertionError(e);
        }
    }

    Workload workload() {
        return census().workload("w").orElseThrow();
    }

    List<String> rows() {
        return workload().rows().stream()
                .map(row -> row.key() + " " + row.total().ops())
                .toList();
    }

    /** As {@link #run}, for a program that goes past this key limit and must say so once. */
    List<String> runPastKeyLimit(String lines, int limit) {
        Command.Result result = script.run(segments, lines, "TTCENSUS_MAX_KEYS=" + limit);
        assertThat(result.err()).hasLineCount(1).contains("its " + limit + " keys are the key limit");
        return result.out().lines().toList();
    }
}
