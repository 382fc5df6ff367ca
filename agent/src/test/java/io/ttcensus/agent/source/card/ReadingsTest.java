package io.ttcensus.agent.source.card;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.CardIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingsTest extends OnHealthyCards {
    private static final List<String> WITHOUT_READINGS =
            List.of("up", "fault", "info", "firmware_info", "node_info", "sensors_enabled", "open_handles");

    @Test
    void aMixedHostExportsEveryCardInBaseUnits() {
        assertThat(rig.poll())
                .contains(
                        entry("driver_up[]", 1.0),
                        entry("driver_info[2.10.1-pre]", 1.0),
                        entry("cards[]", 2.0),
                        entry("collector_success[cards]", 1.0),
                        entry("card_up[0]", 1.0),
                        entry(
                                "card_info[0, 0000:01:00.0, blackhole, p150a, 000004033191406B, 8C21D5E70A94F3B6, 19.4.2.0]",
                                1.0),
                        entry("card_firmware_info[0, m3app, 0.22.0.0]", 1.0),
                        entry("card_temperature_celsius[0]", 47.375),
                        entry("card_temperature_limit_celsius[0]", 90.0),
                        entry("card_power_watts[0]", 41.0),
                        entry("card_power_limit_watts[0]", 150.0),
                        entry("card_voltage_volts[0]", 0.722),
                        entry("card_voltage_limit_volts[0]", 0.9),
                        entry("card_current_amperes[0]", 57.0),
                        entry("card_current_limit_amperes[0]", 200.0),
                        entry("card_fan_rpm[0]", 1870.0),
                        entry("card_clock_hertz[0, axi]", 960e6),
                        entry("card_heartbeat[0]", 86414.0),
                        entry("card_thermal_trips_total[0, 0000:01:00.0]", 0.0),
                        entry("card_pcie_link_lanes[0]", 16.0),
                        entry("card_pcie_link_transfers_per_second[0]", 32e9),
                        entry("card_up[1]", 1.0),
                        entry(
                                "card_info[1, 0001:41:00.0, wormhole, n150, 010001851170D05A, 1B6E0274C5D8391F, 19.4.2.0]",
                                1.0),
                        entry("card_firmware_info[1, eth, 7.2.0]", 1.0),
                        entry("card_temperature_celsius[1]", 39.812),
                        entry("card_clock_hertz[1, ai]", 500e6),
                        entry("card_clock_hertz[1, arc]", 540e6));
        assertThat(rig.metricsOf(1)).doesNotContain("fan_rpm", "thermal_trips_total", "fault");
        assertThat(rig.watcher.identities())
                .containsExactly(
                        new CardIdentity(0, "p150a", "19.4.2.0", "2.10.1-pre"),
                        new CardIdentity(1, "n150", "19.4.2.0", "2.10.1-pre"));
        assertThat(rig.warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"all-ones, all_ones", "in-reset, unreadable"})
    void aCardThatIsDownKeepsOnlyItsIdentityAndComesBackClean(String capture, String reason) {
        Map<String, Double> healthy = rig.poll();

        rig.tree.become(capture);
        rig.poll();
        assertThat(rig.poll())
                .contains(entry("card_up[0]", 0.0), entry("card_up[1]", 0.0))
                .containsKeys("card_fault[0, " + reason + "]", "card_fault[1, " + reason + "]");
        assertThat(rig.metricsOf(0)).isSubsetOf(WITHOUT_READINGS);
        assertThat(rig.metricsOf(1)).isSubsetOf(WITHOUT_READINGS);
        assertThat(rig.watcher.identities()).extracting(CardIdentity::boardType).containsExactly("p150a", "n150");

        rig.tree.become("healthy");
        assertThat(rig.poll()).isEqualTo(healthy);
        assertThat(rig.warnings).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"all-ones, 63", "all-ones, 16", "all-ones-2.8.0, 63", "all-ones-2.8.0, 16"})
    void allOnesAreNeitherReadingsNorAnIdentityWhateverTheLinkSays(String capture, int lanes) throws IOException {
        try (Rig dead = new Rig(capture, root, true, Duration.ofSeconds(60))) {
            for (int card : List.of(0, 1)) {
                dead.tree.write(dead.tree.card(card).resolve("device/current_link_width"), lanes);
                dead.remove(dead.tree.card(card).resolve("pcie_perf_counters"));
            }

            assertThat(dead.poll())
                    .containsKeys("card_fault[0, all_ones]", "card_fault[1, all_ones]")
                    .containsKey("card_info[1, 0001:41:00.0, wormhole, , , , ]");
            assertThat(dead.metricsOf(1)).containsOnly("up", "fault", "info", "sensors_enabled", "open_handles");
            assertThat(dead.opened).isEmpty();
        }
    }

    @Test
    void garbageNextToAPossibleTemperatureIsLeftOutAndCounted() {
        rig.sensor(0, "temp1_input", 54_000);
        rig.sensor(0, "in0_input", 3_211_313);
        rig.sensor(0, "curr1_input", 3_342_387_000L);
        rig.sensor(0, "fan1_input", 2_744_786);
        rig.sensor(0, "power1_input", 4_080_000_000L);

        assertThat(rig.run(3))
                .contains(
                        entry("card_up[0]", 1.0),
                        entry("card_temperature_celsius[0]", 54.0),
                        entry("card_impossible_readings_total[0, 0000:01:00.0, in0_input]", 3.0),
                        entry("card_impossible_readings_total[0, 0000:01:00.0, fan1_input]", 3.0));
        assertThat(rig.metricsOf(0)).doesNotContain("voltage_volts", "current_amperes", "fan_rpm", "power_watts");
        assertThat(rig.warnings).hasSize(4);
    }

    @Test
    void noMalformedOrWrappedTemperatureIsExported() {
        List<String> texts = List.of("65535000", "65535999", "0", "-1000", "", "hot", "99999999999999999999");
        for (String text : texts) {
            rig.sensor(0, "temp1_input", text);
            assertThat(rig.poll())
                    .as(text)
                    .containsEntry("card_up[0]", 1.0)
                    .doesNotContainKey("card_temperature_celsius[0]");
        }
        assertThat(rig.scrape()).containsEntry("card_impossible_readings_total[0, 0000:01:00.0, temp1_input]", 7.0);
    }

    @Test
    void aCardWithoutAFanIsUp() {
        rig.sensor(0, "fan1_input", 4_294_967_295L);

        assertThat(rig.poll()).containsEntry("card_up[0]", 1.0);
        assertThat(rig.metricsOf(0)).contains("power_watts").doesNotContain("fan_rpm", "impossible_readings_total");
        assertThat(rig.warnings).isEmpty();
    }

    @Test
    void oneFailingSensorLosesOnlyItsOwnSeries() {
        rig.poll();
        rig.tree.fail(rig.tree.hwmon(0).resolve("power1_input"));

        assertThat(rig.poll()).containsEntry("card_up[0]", 1.0);
        assertThat(rig.metricsOf(0)).contains("temperature_celsius").doesNotContain("power_watts");
    }

    @Test
    void twoHwmonFoldersGiveOneSetOfSeries() {
        Path second = rig.tree.hwmon(0).resolveSibling("hwmon7");
        rig.tree.write(second.resolve("temp1_input"), 47_375).write(second.resolve("power1_input"), 41_000_000);
        rig.poll();

        assertThat(rig.scrape()).containsEntry("card_temperature_celsius[0]", 47.375);
    }

    @Test
    void withoutTtFilesTheRestIsExported() throws IOException {
        try (Stream<Path> files = Files.list(rig.tree.card(1))) {
            for (Path file : files.filter(path -> path.getFileName().toString().startsWith("tt_"))
                    .toList()) {
                Files.delete(file);
            }
        }

        assertThat(rig.run(12))
                .contains(entry("card_up[1]", 1.0), entry("card_power_watts[1]", 14.0))
                .containsKey("card_info[1, 0001:41:00.0, wormhole, , , , ]");
        assertThat(rig.metricsOf(1))
                .contains("pcie_bytes_total")
                .doesNotContain("clock_hertz", "heartbeat_age_seconds");
    }

    @Test
    void sensorsThatAppearLateAreFound() throws IOException {
        Path hwmon = rig.tree.card(1).resolve("device/hwmon");
        Path hidden = rig.remove(hwmon);
        assertThat(rig.poll()).doesNotContainKey("card_power_watts[1]");

        Files.move(hidden, hwmon);
        assertThat(rig.run(10)).containsEntry("card_power_watts[1]", 14.0);
    }

    @Test
    void frozenReadingsAreWithheldWhileTheHeartbeatStandsStill() {
        assertThat(rig.poll()).doesNotContainKey("card_heartbeat_age_seconds[0]");
        assertThat(rig.run(1)).containsEntry("card_heartbeat_age_seconds[0]", 0.0);

        rig.pass(8);
        assertThat(rig.poll()).contains(entry("card_heartbeat_age_seconds[0]", 9.0), entry("card_up[0]", 1.0));
        assertThat(rig.poll())
                .contains(entry("card_heartbeat_age_seconds[0]", 10.0), entry("card_up[0]", 0.0))
                .containsKey("card_fault[0, heartbeat_stopped]")
                .doesNotContainKeys("card_temperature_celsius[0]", "card_clock_hertz[0, ai]");

        assertThat(rig.run(1)).containsEntry("card_up[0]", 1.0).containsKey("card_temperature_celsius[0]");
    }

    @Test
    void holdersAreCountedAndNamedUntilTheyLeave() throws IOException {
        rig.holders(0, "129\n129\n131\n0\n");
        rig.tree.write(root.resolve("proc/129/comm"), "decode");
        assertThat(rig.poll())
                .containsEntry("card_open_handles[0]", 4.0)
                .containsKeys("card_holder_info[0, 129, decode]", "card_holder_info[0, 131, ]")
                .doesNotContainKey("card_holder_info[0, 0, ]");

        rig.holders(0, "");
        assertThat(rig.poll()).containsEntry("card_open_handles[0]", 0.0);
        assertThat(rig.metricsOf(0)).doesNotContain("holder_info");

        rig.remove(root.resolve("proc/driver"));
        assertThat(rig.poll()).doesNotContainKey("card_open_handles[0]");
    }
}
