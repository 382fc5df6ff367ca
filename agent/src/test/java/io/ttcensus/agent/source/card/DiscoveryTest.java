package io.ttcensus.agent.source.card;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.CardIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiscoveryTest extends OnHealthyCards {
    @Test
    void aRemovedCardLosesItsSeriesAndAnUnloadedDriverIsNoError() throws IOException {
        rig.poll();
        Files.delete(rig.tree.card(0));
        assertThat(rig.poll()).contains(entry("cards[]", 1.0), entry("card_up[1]", 1.0));
        assertThat(rig.metricsOf(0)).isEmpty();

        rig.remove(root.resolve("sys"));
        assertThat(rig.poll())
                .containsOnly(
                        entry("driver_up[]", 0.0),
                        entry("cards[]", 0.0),
                        entry("collector_success[cards]", 1.0),
                        entry("collector_duration_seconds[cards]", 0.0));
        assertThat(rig.watcher.identities()).isEmpty();
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void aListThatCannotBeReadFailsTheCollectorAndIsLoggedOnce() throws IOException {
        Path list = root.resolve("sys/class/tenstorrent");
        rig.remove(list);
        Files.createFile(list);
        rig.poll();

        assertThat(rig.poll()).containsEntry("collector_success[cards]", 0.0).doesNotContainKey("cards[]");
        assertThat(rig.warnings).singleElement().asString().contains(list.toString());
    }

    @Test
    void strayEntriesAreNotCards() throws IOException {
        Files.createSymbolicLink(rig.tree.card(7), Path.of("gone"));
        Files.createFile(rig.tree.card(0).resolveSibling("tenstorrent!x"));

        assertThat(rig.poll()).contains(entry("cards[]", 2.0), entry("collector_success[cards]", 1.0));
    }

    @Test
    void noValueMovesToTheWrongCardWhenCardsAreRenumbered() throws IOException {
        rig.poll();
        rig.tree.write(rig.tree.card(0).resolve("pcie_perf_counters/slv_rd_data_word_sent0"), 15_101_964);
        assertThat(rig.poll()).containsEntry("card_pcie_bytes_total[0, 0000:01:00.0, slv_rd_data_word_sent, 0]", 32.0);

        List<Path> folders =
                List.of(rig.tree.card(0).toRealPath(), rig.tree.card(1).toRealPath());
        for (int card : List.of(0, 1)) {
            Path folder = folders.get(1 - card);
            Files.delete(rig.tree.card(card));
            Files.createSymbolicLink(
                    rig.tree.card(card), Files.move(folder, folder.resolveSibling("tenstorrent!" + card)));
        }

        assertThat(rig.poll())
                .contains(
                        entry("card_power_watts[0]", 14.0),
                        entry("card_power_watts[1]", 41.0),
                        entry("card_pcie_bytes_total[0, 0001:41:00.0, slv_rd_data_word_sent, 0]", 0.0))
                .doesNotContainKeys("card_fan_rpm[0]", "card_node_info[0, 1e52:b140, 1e52:0040, 2]");
        assertThat(rig.watcher.identities()).extracting(CardIdentity::boardType).containsExactly("n150", "p150a");
        assertThat(rig.opened).containsExactly(0, 1);
    }

    @Test
    void anOldDriversCardsAreNotReadAndTheLogSaysWhyOnce() {
        rig.tree.write(root.resolve("sys/module/tenstorrent/version"), "2.8.0");

        assertThat(rig.run(3)).contains(entry("card_up[0]", 1.0), entry("card_sensors_enabled[0]", 0.0));
        assertThat(rig.metricsOf(1))
                .containsOnly(
                        "up",
                        "info",
                        "sensors_enabled",
                        "open_handles",
                        "pcie_link_lanes",
                        "pcie_link_transfers_per_second");
        assertThat(rig.warnings).singleElement().asString().contains("2.8.0", "serve --old-driver-sensors");

        rig.tree.become("all-ones-2.8.0");
        assertThat(rig.poll()).containsEntry("card_up[0]", 0.0);
    }

    @Test
    void theFlagTurnsOnAnOldDriversSensors() {
        try (Rig flagged = new Rig("healthy", root, true, Duration.ofSeconds(60))) {
            flagged.tree.write(root.resolve("sys/module/tenstorrent/version"), "1.34");

            assertThat(flagged.poll()).containsEntry("card_temperature_celsius[0]", 47.375);
            assertThat(flagged.warnings).isEmpty();
        }
    }

    @Test
    void aDriverOfUnknownVersionCountsAsOld() throws IOException {
        rig.remove(root.resolve("sys/module"));

        assertThat(rig.poll()).containsEntry("card_sensors_enabled[0]", 0.0);
        assertThat(rig.watcher.identities()).extracting(CardIdentity::driver).containsExactly("2.10.1", "");
    }
}
