package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.PlantedCpuWait;
import io.ttcensus.agent.rig.Prometheus;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The shipped alerts, on a C runtime whose card fails or whose host is busy. */
@Tag("long")
class RuntimeAlertsTest {
    private static final String FIRING = "ALERTS{alertname='%s', alertstate='firing'}";

    @TempDir
    Path folder;

    @Test
    @Timeout(400)
    void failuresAndABusyHostRaiseTheirAlertsFromBeforeTheFirstScrapeAndAfterIt() throws IOException {
        Bundle.writeSdk(folder.resolve("sdk"));
        Command.of(
                        "bash",
                        "-ec",
                        "cc -pthread \"$0\" $(pkg-config --cflags --libs ttcensus) -o runtime",
                        TestData.project("agent/src/test/c/runtime/runtime.c"))
                .in(folder)
                .env("PKG_CONFIG_PATH", folder.resolve("sdk/lib/pkgconfig"))
                .run()
                .succeeded();
        try (Agent agent = Agents.start(folder.resolve("segments"), folder)) {
            runCases("early");
            try (Prometheus prometheus = Shipped.startPrometheus(
                    folder, List.of(URI.create(agent.url()).getAuthority()))) {
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> prometheus.query("ttcensus_steps_total").size() == 3);
                runCases("late");

                await().atMost(Duration.ofSeconds(180))
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(
                                () -> assertThat(prometheus.labels(FIRING.formatted("TtcensusHostBusy"), "workload"))
                                        .containsExactlyInAnyOrder("early-poll", "late-poll"));
                String failing = FIRING.formatted("TtcensusDescriptorsFailing");
                assertThat(prometheus.labels(failing, "workload"))
                        .containsExactlyInAnyOrder("early-give_up", "late-give_up");
                assertThat(prometheus.labels(failing, "family")).containsOnly("gdn");
                assertThat(prometheus.query("ttcensus_cpu_wait_seconds_total{workload=~'.*steady'}"))
                        .containsExactly(0.0, 0.0);
            }
        }
    }

    private void runCases(String when) throws IOException {
        PlantedCpuWait none = new PlantedCpuWait(folder);
        PlantedCpuWait rising = new PlantedCpuWait(folder);
        try (Command.Running steady = start(when, "steady", none);
                Command.Running giveUp = start(when, "give_up", none);
                Command.Running poll = start(when, "poll", rising)) {
            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> {
                        rising.add(1);
                        return !poll.process().isAlive();
                    });
            List.of(steady, giveUp, poll).forEach(each -> each.finish().succeeded());
        }
    }

    private Command.Running start(String when, String name, PlantedCpuWait wait) {
        return Command.of(folder.resolve("runtime"), name)
                .env("TTCENSUS_DIR", folder.resolve("segments"))
                .env("TTCENSUS_WORKLOAD", when + "-" + name)
                .env("TTCENSUS_SCHEDSTAT", wait.file())
                .start();
    }
}
