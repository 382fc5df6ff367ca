package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceTest {
    @TempDir
    Path segments;

    @Test
    void eachChipHasATrackWithStepsOverOpsAndOverlappingOpsGoAlongside() {
        Script.PLAIN.run(segments, """
                key 0 Matmul - 128
                described in=32x4096:BFLOAT16:TILE:DRAM_INTERLEAVED%20out=32x4096:BFLOAT16:TILE:DRAM_INTERLEAVED%20chip=wormhole
                at 0.001 0.004 0
                key 0 copy - 1
                at 0.002 0.004 0
                key 5 gdn conv 8
                at 0 0.003 2
                at 0.009 0.002 0
                record-step 1 0.01
                """);
        try (Agent agent = Agents.start(segments)) {
            List<Trace.Slice> slices = Trace.of(agent.url()).slices();

            assertThat(slices)
                    .map(each -> "%s: %s %s, %d to %d"
                            .formatted(
                                    each.track(),
                                    each.category(),
                                    each.name().split(",")[0],
                                    each.startNanos() / 1_000_000,
                                    each.endNanos() / 1_000_000))
                    .containsExactly(
                            "chip 0: step step, 0 to 10",
                            "chip 0: op Matmul, 1 to 5",
                            "chip 0, alongside 1: op copy, 2 to 6",
                            "chip 5: step step, 0 to 10",
                            "chip 5: replay gdn (replay), 0 to 3",
                            "chip 5, alongside 1: op gdn, 9 to 11");
            assertThat(slices.get(1).args().path("shapes").asString()).contains("32×4096 BF16");
            assertThat(slices.get(1).args().path("cause").asString())
                    .isEqualTo(Cli.report(agent.url())
                            .at("/workloads/0/families/0/rows/0/variants/0/cause")
                            .asString())
                    .isNotEmpty();
            assertThat(slices.get(4).args().path("rearms").asInt()).isEqualTo(2);
        }
    }
}
