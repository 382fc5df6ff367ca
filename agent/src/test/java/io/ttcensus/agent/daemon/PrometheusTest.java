package io.ttcensus.agent.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Prometheus;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrometheusTest {
    @Test
    void aRealPrometheusReadsBackWhatARunningCProgramRecords(@TempDir Path folder) throws Exception {
        Path segments = folder.resolve("segments");
        try (Command.Running agent = Command.java(
                                Main.class, "serve", "--listen", "127.0.0.1:0", "--dir", segments, "--root", folder)
                        .start();
                Prometheus prometheus = Prometheus.scraping(folder, Agents.urlOf(agent));
                Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, """
                    key 0 eltwise add 4
                    record 66.8e-6 8
                    key 0 eltwise add 128
                    record 277.6e-6 48
                    key 1 eltwise add 384
                    record 712.8e-6 24
                    key 0 gdn conv 256
                    record 738.2e-6 4
                    recovered 4502e-6 1 4
                    """);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> prometheus.query("ttcensus_rearms_total").equals(List.of(4.0)));

            Map.of(
                            "ttcensus_fit_fixed_seconds{family='eltwise', window='all'}", 60e-6,
                            "ttcensus_fit_per_tile_seconds{family='eltwise', window='all'}", 1.7e-6,
                            "ttcensus_fit_per_tile_seconds{family='eltwise', window='recent'}", 1.7e-6,
                            "ttcensus_fit_verdict{family='eltwise', window='all', verdict='good'}", 1.0,
                            "ttcensus_descriptor_seconds_total{family='gdn'} / ttcensus_descriptors_total", 738.2e-6,
                            "ttcensus_recovered_seconds_total / ttcensus_recovered_descriptors_total", 4502e-6,
                            "ttcensus_family_duration_seconds_bucket{family='eltwise', le='5.0E-4'}", 56.0,
                            "ttcensus_workload_info{clock='host'}", 1.0)
                    .forEach((query, expected) -> assertThat(prometheus.query(query))
                            .as(query)
                            .singleElement()
                            .satisfies(value -> assertThat(value).isCloseTo(expected, withinPercentage(1e-7))));
            assertThat(prometheus.query("ttcensus_fit_fixed_seconds{family='gdn'}"))
                    .isEmpty();
            assertThat(prometheus.query("ttcensus_family_rearms_total{family='eltwise'}"))
                    .containsExactly(0.0);
            assertThat(prometheus.query("ttcensus_driver_up")).containsExactly(0.0);

            agent.signal("TERM");
            assertThat(agent.finish().succeeded().err()).hasLineCount(1);
        }
    }
}
