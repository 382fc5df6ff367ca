package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ProfileStepsTest {
    @TempDir
    Path folder;

    /** Attention grows from 2 to 6 ms beside a noisy matmul. The first run is slow, and so is the add in run 334. */
    private Path longDecode() {
        Random chance = new Random(3);
        StringBuilder lines = new StringBuilder();
        for (int run = 1; run <= 1000; run++) {
            lines.append(Profiles.traced("Attention", 0, 8, 2_000_000 + 4000 * run, 0, "0," + run));
            lines.append(Profiles.traced(
                    "Matmul", 0, 8, (run == 1 ? 90 : 20) * chance.nextInt(900_000, 1_100_000), 1000, "0," + run));
            lines.append(Profiles.traced("Add", 0, 8, run == 334 ? 701_000_000 : 1_000_000, 1000, "0," + run));
        }
        return Profiles.write(folder, lines.toString());
    }

    @Test
    void aLongProfileNamesItsSlowRunAndItsGrowingRow() {
        Path profile = longDecode();
        JsonNode workload = Cli.report(profile).at("/workloads/0");

        assertThat(workload.path("slowSteps")).singleElement().satisfies(slow -> {
            assertThat(slow.path("run").asInt()).isEqualTo(334);
            assertThat(slow.at("/culprit/family").asString()).isEqualTo("Add");
            assertThat(slow.at("/culprit/extraSeconds").asDouble()).isEqualTo(0.7);
        });
        assertThat(workload.path("growth")).singleElement().satisfies(growth -> {
            assertThat(growth.path("family").asString()).isEqualTo("Attention");
            assertThat(growth.path("earliestSeconds").asDouble()).isBetween(2e-3, 2.15e-3);
            assertThat(growth.path("latestSeconds").asDouble()).isBetween(5.95e-3, 6.05e-3);
        });
        assertThat(Cli.run("report", profile).succeeded().out()).contains("run 334: ", "Attention/-/8 has grown from");
        assertThat(Trace.of(profile).slices())
                .filteredOn(slice -> slice.args().has("culprit"))
                .map(Trace.Slice::nanos)
                .containsExactly(701_000_000L);
    }

    @Test
    void playedItGivesTheSameSlowStepWithItsGaps() throws Exception {
        Path profile = longDecode();
        StepLog played = Profiles.played(folder.resolve("segments"), profile)
                .workloads()
                .getFirst()
                .log();
        JsonNode read = Cli.find(Cli.report(profile).at("/workloads/0/stepLog/steps"), "run", "334");

        assertThat(played.slowestFirst()).singleElement().satisfies(slow -> {
            assertThat(slow.slow().orElseThrow().culprit().phrase())
                    .isEqualTo("700.0 ms more than usual in Add/-/8 on chip 0");
            assertThat(slow.ops())
                    .map(StepOps.Op::startNanos)
                    .isEqualTo(read.at("/timeline/startNanos")
                            .valueStream()
                            .map(JsonNode::asLong)
                            .toList());
        });
        assertThat(played.growth()).map(growth -> growth.key().family()).containsExactly("Attention");
    }

    @ParameterizedTest
    @ValueSource(strings = {"llama8b_1chip.csv", "llama8b_1chip_bfp4.csv", "llama8b_2chips.csv"})
    void aRealDecodesOneStepIsATraceOfAllItsOps(String name) {
        Path profile = TestData.realProfile("decode/" + name);
        JsonNode decode = Cli.find(Cli.report(profile).path("workloads"), "steps", "1");

        assertThat(decode.path("slowSteps")).isEmpty();
        assertThat(Trace.of(profile).slices())
                .filteredOn(slice -> slice.category().equals("op"))
                .hasSize(decode.at("/totals/ops").asInt())
                .allMatch(slice -> slice.args().has("shapes"));
    }
}
