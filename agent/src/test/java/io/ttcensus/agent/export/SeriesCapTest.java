package io.ttcensus.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeriesCapTest {
    @Test
    void pastTheCapTheCostliestRowsStayAndFamilyTotalsAndFitsAreExact(@TempDir Path segments) {
        Script.PLAIN.run(
                segments,
                IntStream.rangeClosed(1, 100)
                        .mapToObj(tiles -> "key 0 f g %d\nrecord %de-6 1\n".formatted(tiles, 60 + 2 * tiles))
                        .collect(Collectors.joining()));
        // A restarted agent has no recent window, so it is one that is counted.
        scrape(segments, Integer.MAX_VALUE);
        int all = countOf(scrape(segments, Integer.MAX_VALUE));
        try (Agent agent = Agents.start(Agents.options(segments, segments, all - 179, Optional.empty()))) {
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

    @ParameterizedTest
    @ValueSource(ints = {30, 100, 700, 1500, 4000})
    void noScrapeHasMoreAndEveryWorkloadIsInItOrCountedAsOmitted(int cap, @TempDir Path segments) {
        for (int job = 0; job < 20; job++) {
            Script.PLAIN.run(segments, rows(50), "TTCENSUS_WORKLOAD=job-" + job);
        }
        try (Command.Running live = Script.PLAIN.start(segments)) {
            Script.tell(live, rows(50) + "workload w-prefill host\n" + rows(300));
            Scrape scrape = scrape(segments, cap);

            assertThat(countOf(scrape)).isBetween(cap - 80, cap);
            assertThat(scrape.text()
                                    .lines()
                                    .filter(line -> line.startsWith("ttcensus_workload_descriptors_total"))
                                    .count()
                            + scrape.value("workloads_omitted"))
                    .isEqualTo(22);
            assertThat(scrape.sum("ended_workloads")).isEqualTo(20);
            double whole = scrape.value("ended_workloads", "kept=rows");
            assertThat((double) scrape.text()
                            .lines()
                            .filter(line -> line.startsWith("ttcensus_series_omitted{workload=\"job"))
                            .count())
                    .isBetween(whole - scrape.value("workloads_omitted"), whole);
        }
    }

    @Test
    void aLiveDecodeComesBeforeItsPrefillAndThatBeforeCostlierJobsThatHaveEnded(@TempDir Path segments) {
        try (Command.Running live = Script.PLAIN.start(segments)) {
            Script.tell(live, rows(50) + "workload w-prefill host\n" + rows(1000));
            Script.PLAIN.run(segments, rows(2000), "TTCENSUS_WORKLOAD=ended");

            Scrape tight = scrape(segments, 1000);
            assertThat(tight.value("series_omitted", "workload=w")).isZero();
            assertThat(tight.value("series_omitted", "workload=w-prefill")).isGreaterThan(1000);
            Scrape wider = scrape(segments, 3000);
            assertThat(wider.value("series_omitted", "workload=w-prefill")).isZero();
            assertThat(wider.value("series_omitted", "workload=ended")).isGreaterThan(3000);
            assertThat(wider.value("workload_descriptors_total", "workload=ended"))
                    .isEqualTo(2000);
        }
    }

    @Test
    void aLargeLiveWorkloadLeavesASmallOneWhole(@TempDir Path segments) {
        try (Command.Running live = Script.PLAIN.start(segments)) {
            Script.tell(live, rows(2000) + "workload small host\n" + rows(50));

            assertThat(scrape(segments, 1000).value("series_omitted", "workload=small"))
                    .isZero();
        }
    }

    private static String rows(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(tiles -> "key 0 f g %1$d\nrecord %1$de-6 1\n".formatted(tiles))
                .collect(Collectors.joining());
    }

    private static Scrape scrape(Path segments, int cap) {
        try (Agent agent = Agents.start(Agents.options(segments, segments, cap, Optional.empty()))) {
            return Scrape.of(agent.url());
        }
    }

    private static int countOf(Scrape scrape) {
        return (int) scrape.text().lines().filter(line -> !line.startsWith("#")).count();
    }
}
