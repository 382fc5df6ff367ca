package io.ttcensus.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.ttcensus.agent.source.CollectorStatus;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.card.CardProperties;
import io.ttcensus.agent.source.card.CardState;
import io.ttcensus.agent.source.card.CardWatcher;
import io.ttcensus.agent.source.card.DriverRelease;
import io.ttcensus.agent.source.card.Holders;
import io.ttcensus.agent.source.card.HostCards;
import io.ttcensus.agent.source.card.HugePages;
import io.ttcensus.agent.source.card.PciCard;
import io.ttcensus.agent.source.card.PcieErrors;
import io.ttcensus.agent.source.card.PcieHealth;
import io.ttcensus.agent.source.card.PcieLink;
import io.ttcensus.agent.source.card.Reading;
import io.ttcensus.agent.source.card.Sensor;
import io.ttcensus.census.model.CardFault;
import io.ttcensus.census.model.CardIdentity;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CardSeriesTest {
    @Test
    void everyMetricIsInTheManualWithItsLabels() throws Exception {
        List<String> manual = Files.readAllLines(TestData.project("docs/reference/metrics.md"));

        assertThat(metrics())
                .hasSize(44)
                .allSatisfy(metric -> assertThat(manual)
                        .filteredOn(line -> line.contains("`" + metric.name().replace("ttcensus_", "") + "`"))
                        .filteredOn(line -> line.startsWith("|"))
                        .as(metric.name())
                        .singleElement()
                        .asString()
                        .startsWith("| " + (metric.labels().isEmpty() ? "none" : String.join(", ", metric.labels()))
                                + " |"));
    }

    @Test
    void noTwoMetricsShareANameEvenWithoutItsSuffix() throws Exception {
        assertThat(metrics())
                .extracting(metric -> metric.name().replaceAll("_(total|info)$", ""))
                .doesNotHaveDuplicates();
    }

    @Test
    void promtoolAcceptsEveryName() throws Exception {
        StringBuilder text = new StringBuilder();
        for (Metric metric : metrics()) {
            String type = metric.kind() == Metric.Kind.COUNTER ? "counter" : "gauge";
            List<String> labels =
                    metric.labels().stream().map(label -> label + "=\"x\"").toList();
            text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n%1$s{%4$s} 1\n"
                    .formatted(metric.name(), metric.help(), type, String.join(",", labels)));
        }

        try (Command.Running promtool =
                Command.of("promtool", "check", "metrics").start()) {
            assertThat(promtool.send(text.toString()).finish().succeeded().err())
                    .isEmpty();
        }
    }

    @Test
    void aHostWithoutTheDriverIsNoFailure(@TempDir Path root) {
        try (CardWatcher watcher = CardWatcher.open(root, false, new CardJoin(1))) {
            watcher.poll();

            assertThat(CardSeries.of(watcher.state().orElseThrow()))
                    .extracting(series -> series.metric().name(), Series::labelValues, Series::value)
                    .contains(
                            tuple("ttcensus_driver_up", List.of(), 0.0),
                            tuple("ttcensus_collector_success", List.of("cards"), 1.0));
        }
    }

    /** Those of a card of which everything is known. */
    private static List<Metric> metrics() {
        Map<Sensor, Double> sensors = Stream.of(Sensor.values()).collect(Collectors.toMap(sensor -> sensor, _ -> 1.0));
        CardProperties properties =
                new CardProperties("", "", "", "", Map.of("arc", "1"), OptionalDouble.of(1), Map.of(), List.of());
        CardState.Description description = new CardState.Description(
                new CardIdentity(0, "", "", ""),
                properties,
                true,
                Optional.of(new CardState.Node("", "", 1)),
                Map.of(Sensor.FAN, 1L));
        Reading reading = new Reading(
                Optional.of(new Holders(1, new TreeMap<>(Map.of(1L, "decode")))),
                Optional.of(Duration.ZERO),
                sensors,
                OptionalLong.of(1),
                OptionalDouble.of(1),
                List.of(new Reading.PcieTotal("", "", 1)),
                OptionalDouble.of(1));
        PcieLink link = new PcieLink(OptionalLong.of(1), OptionalDouble.of(1));
        PcieErrors errors = new PcieErrors(Map.of(PcieErrors.Severity.FATAL, 1L));
        HostCards.OnBus onBus = new HostCards.OnBus(
                new PciCard("", "", "", OptionalLong.of(0), "DMA"),
                new PcieHealth(Optional.of(true), link, link, link, errors, errors));
        HostCards host = new HostCards(
                Optional.of(new HostCards.Listing(new DriverRelease("2.9.0"), 1)),
                List.of(
                        new CardState(0, "", Optional.of(CardFault.BLOCKED), Optional.of(description), reading),
                        new CardState(1, "", Optional.empty(), Optional.of(description), reading)),
                new HostCards.Bus(List.of(onBus), Optional.of(new HugePages(1, 1))),
                new CollectorStatus("cards", true, 0));
        return CardSeries.of(host).stream()
                .map(Series::metric)
                .filter(metric -> !metric.name().startsWith("ttcensus_collector_"))
                .distinct()
                .toList();
    }
}
