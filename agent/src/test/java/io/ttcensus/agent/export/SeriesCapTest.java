package io.ttcensus.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeriesCapTest {
    @Test
    void pastTheCapTheCostliestRowsStayAndFamilyTotalsAndFitsAreExact(@TempDir Path segments) {
        Script.PLAIN.run(
                segments,
                IntStream.rangeClosed(1, 100)
                        .mapToObj(tiles -> "key 0 f g %d\nrecord %de-6 1\n".formatted(tiles, 60 + 2 * tiles))
                        .collect(Collectors.joining()));
        try (Agent agent = Agents.start(Agents.options(segments, segments, 21, Optional.empty()))) {
            Scrape scrape = Scrape.of(agent.url());

            assertThat(scrape.text().lines().filter(line -> line.contains("tiles=\"")))
                    .hasSize(20)
                    .allMatch(line -> line.matches(".*tiles=\"(9[1-9]|100)\".*"));
            assertThat(scrape.value("series_omitted")).isEqualTo(180);
            assertThat(scrape.value("omitted_time_ratio")).isCloseTo(13_590.0 / 16_100, within(1e-12));
            assertThat(scrape.value("device_descriptors_total")).isEqualTo(100);
            assertThat(scrape.value("regression_seconds_total")).isEqualTo(16_100e-6);
            assertThat(scrape.value("fit_fixed_seconds", "window=all")).isEqualTo(60e-6);
            assertThat(Profiles.rows(Cli.report(agent.url()))).hasSize(100);
        }
    }
}
