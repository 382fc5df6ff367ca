package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@ParameterizedClass
@ValueSource(
        strings = {"bh20_oft", "bh20_oft_integral_image_trace", "bh_64_clip_encoder_1", "bh_8xp150_deepseek_v3_d_p"})
class RealProfilesTest {
    @Parameter
    String name;

    private Path profile;
    private JsonNode expected;

    @BeforeEach
    void load() throws IOException {
        profile = TestData.realProfile("" + name + ".csv");
        expected = Cli.parse(Files.readString(TestData.realProfile("expected/" + name + ".json")));
    }

    @Test
    void everyFigureOfTheReportMatchesTheExactOnes() {
        JsonNode workload = Cli.report(profile).at("/workloads/0");

        assertThat(workload.path("families")
                        .valueStream()
                        .map(family -> family.path("family").asString()))
                .containsExactlyElementsOf(expected.path("families").propertyNames());
        workload.path("invalid")
                .forEachEntry((reason, count) -> assertThat(count.asLong())
                        .isEqualTo(expected.path("invalid").path(reason).asLong(0)));
        expected.path("families").forEachEntry((family, figures) -> {
            JsonNode actual = Cli.find(workload.path("families"), "family", family);
            assertThat(actual.path("rows").size())
                    .isEqualTo(figures.path("rows").asInt());
            List.of("ops", "seconds", "widths")
                    .forEach(field -> assertClose(actual.path(field).asDouble(), figures.path(field)));
            assertThat(actual.at("/fit/verdict")).isEqualTo(figures.at("/fit/verdict"));
            for (String field : List.of("fixedSeconds", "perTileSeconds", "worstError", "meanError")) {
                assertThat(actual.path("fit").has(field))
                        .isEqualTo(figures.path("fit").has(field));
                assertClose(
                        actual.path("fit").path(field).asDouble(0),
                        figures.path("fit").path(field));
            }
        });
    }

    @Test
    void soDoTheMetricsAfterItIsPlayed(@TempDir Path segments) {
        Command.java(Main.class, "play", profile, "--speed", "max")
                .env("TTCENSUS_DIR", segments)
                .run()
                .succeeded();
        try (Agent agent = Agents.start(segments)) {
            Scrape scrape = Scrape.of(agent.url());

            scrape.assertPromtoolAccepts();
            assertThat(scrape.values("inflight_oldest_seconds")).isEmpty();
            assertThat(scrape.value("workload_info", "workload=" + name, "clock=kernel"))
                    .isEqualTo(1);
            assertThat(scrape.sum("invalid_samples_total") + scrape.sum("dropped_samples_total"))
                    .isZero();
            expected.path("families").forEachEntry((family, figures) -> {
                String label = "family=" + family;
                assertThat(scrape.values("descriptors_total", label))
                        .hasSize(figures.path("rows").asInt());
                assertClose(scrape.sum("descriptors_total", label), figures.path("ops"));
                assertClose(scrape.sum("descriptor_seconds_total", label), figures.path("seconds"));
                assertClose(scrape.sum("device_seconds_total", label), figures.path("seconds"));
                assertClose(scrape.value("fit_widths", label, "window=all"), figures.path("widths"));
                assertThat(scrape.value(
                                "fit_verdict",
                                label,
                                "window=all",
                                "verdict=" + figures.at("/fit/verdict").asString()))
                        .isEqualTo(1);
                assertClose(scrape.sum("fit_fixed_seconds", label, "window=all"), figures.at("/fit/fixedSeconds"));
                assertClose(scrape.sum("fit_per_tile_seconds", label, "window=all"), figures.at("/fit/perTileSeconds"));
                assertClose(scrape.sum("fit_worst_error_ratio", label, "window=all"), figures.at("/fit/worstError"));
            });
        }
    }

    @Test
    void theTableFitsInAHundredColumnsAndStartsWithTheCostliestFamily() {
        String table = Cli.run("report", profile, "--rows", 0).succeeded().out();
        JsonNode workload = Cli.report(profile).at("/workloads/0");
        JsonNode slowest = workload.at("/chips/slowestDevice");
        String heading = slowest.isMissingNode() ? "Families" : "Families, on chip " + slowest + ", the slowest of 8";
        List<String> byTime = expected.path("families")
                .propertyStream()
                .sorted(Comparator.comparingDouble(family -> slowest.isMissingNode()
                        ? -family.getValue().path("seconds").asDouble()
                        : -secondsOn(slowest, Cli.find(workload.path("families"), "family", family.getKey()))))
                .map(Map.Entry::getKey)
                .toList();

        assertThat(table.lines()).allMatch(line -> line.length() <= 100);
        assertThat(table.lines()
                        .dropWhile(line -> !line.equals(heading))
                        .skip(3)
                        .limit(byTime.size())
                        .map(line -> line.split(" ")[0]))
                .containsExactlyElementsOf(byTime);
        assertThat(table).contains("dropped 0, invalid 0, re-arms 0");
    }

    private static double secondsOn(JsonNode chip, JsonNode family) {
        return family.path("rows")
                .valueStream()
                .flatMap(row -> row.path("devices").valueStream())
                .filter(device -> device.path("device").equals(chip))
                .mapToDouble(device -> device.path("seconds").asDouble())
                .sum();
    }

    private static void assertClose(double actual, JsonNode expected) {
        assertThat(actual).isCloseTo(expected.asDouble(0), within(Math.abs(expected.asDouble(0)) * 1e-9));
    }
}
