package io.ttcensus.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.Settings;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.SegmentFolders;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildNameTest {
    @TempDir
    Path segments;

    @Test
    void aWorkloadHasTheBuildOfItsLatestProcess() throws Exception {
        assertThat(afterARunOf("v1").build()).contains("v1");
        assertThat(afterARunOf("v2 \"rc\"").build()).contains("v2 \"rc\"");
        assertThat(afterARunOf("").build()).isEmpty();
    }

    @Test
    void longBuildsAreShortenedAndStayDifferent() throws Exception {
        String padding = "x".repeat(300);
        String first = afterARunOf(padding + 1 + padding).build().orElseThrow();

        assertThat(afterARunOf(padding + 2 + padding).build().orElseThrow())
                .hasSizeLessThan(256)
                .isNotEqualTo(first);
    }

    /** The settings as they come back from JSON. */
    private Settings afterARunOf(String build) throws Exception {
        Script.PLAIN.run(segments, "step 1\n", "TTCENSUS_BUILD=" + build);
        return WorkloadJson.toCensus(WorkloadJson.of(SegmentFolders.read(segments)), _ -> {})
                .workloads()
                .getFirst()
                .settings();
    }
}
