package io.ttcensus.agent.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverflowTest {
    @Test
    @Tag("long")
    void anAgentOf256MegabytesServesAMeshThatFollowedTheAdviceAndOverflowedAgain(@TempDir Path segments) {
        String prefill = "workload w-prefill NULL\nwidths 1000 9000 1 1 0\nwidths 1000 9000 32 1 0\nstep 1\n";
        try (Command.Running decode = Script.PLAIN.start(segments, "TTCENSUS_MAX_KEYS=8192")) {
            Script.tell(decode, prefill + "workload w NULL\nwidths 1 500 32 5 0\nstep 1\n");
            assertThat(decode.err()).hasLineCount(1).contains("8192 keys").doesNotContain("raise");

            try (Command.Running agent =
                    AgentProcess.serve(segments, "-Xmx256m").start()) {
                String url = Agents.urlOf(agent);
                for (int round = 1; round <= 3; round++) {
                    double made = round * 5 * 500 * 32;
                    Agents.scrapeUntil(url, scrape -> scrape.sum("device_descriptors_total", "workload=w") == made);
                    assertThat(Scrape.get(url + "/api/v1/census").statusCode()).isEqualTo(200);
                    Script.tell(decode, "widths 1 500 32 5 0\nstep 1\n");
                }
                assertThat(agent.err()).doesNotContain("OutOfMemory");
            }
        }
    }
}
