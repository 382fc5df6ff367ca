package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.io.OptionalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EnergyAndSilenceTest extends OnHealthyCards {
    private static final String ENERGY = "card_core_energy_joules_total[0, " + Rig.BLACKHOLE + "]";

    @Test
    void energyIsPowerOverTimeAndTimeWithoutReadingsAddsNothing() {
        rig.sensor(0, "power1_input", 40_000_000);
        assertThat(rig.run(11)).containsEntry(ENERGY, 400.0);

        rig.sensor(0, "power1_input", 60_000_000);
        assertThat(rig.run(2)).containsEntry(ENERGY, 400.0 + 50 + 60);

        rig.pass(600);
        assertThat(rig.run(2)).containsEntry(ENERGY, 570.0);

        rig.tree.become("all-ones");
        assertThat(rig.poll()).doesNotContainKey(ENERGY);

        rig.tree.become("healthy");
        rig.sensor(0, "power1_input", 10_000_000);
        assertThat(rig.run(2)).containsEntry(ENERGY, 580.0);
    }

    @Test
    void aCardWithoutTelemetryDoesNotReadAsHealthy() throws IOException {
        rig.remove(rig.tree.hwmon(1).getParent());
        for (Path file : OptionalFiles.list(rig.tree.card(1))) {
            if (file.getFileName().toString().startsWith("tt_")) {
                rig.remove(file);
            }
        }

        assertThat(rig.run(2)).containsEntry("card_sensors_up[0]", 1.0).containsEntry("card_sensors_up[1]", 0.0);
        assertThat(rig.watcher.health())
                .extracting(card -> card.trouble())
                .containsExactly(Optional.empty(), Optional.of("no telemetry"));
    }
}
