package io.ttcensus.agent.source.card;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CardMetricsTest {
    @Test
    void everyMetricIsInTheManualWithItsLabels() throws Exception {
        List<String> manual = Files.readAllLines(TestData.project("docs/reference/cards.md"));

        assertThat(metrics())
                .isNotEmpty()
                .allSatisfy(metric -> assertThat(manual)
                        .filteredOn(line -> line.startsWith("| `" + metric.name() + "` |"))
                        .as(metric.name())
                        .singleElement()
                        .asString()
                        .contains("| " + String.join(", ", metric.labels())
                                + (metric.labels().isEmpty() ? "|" : " |")));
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
        try (CardWatcher watcher = CardWatcher.open(root, false)) {
            watcher.poll();

            assertThat(Rig.scrape(watcher)).contains(entry("driver_up[]", 0.0), entry("collector_success[cards]", 1.0));
        }
    }

    private static List<Metric> metrics() throws IllegalAccessException {
        List<Metric> metrics = new ArrayList<>();
        for (Field field : CardMetrics.class.getDeclaredFields()) {
            if (field.getType() == Metric.class) {
                metrics.add((Metric) field.get(null));
            }
        }
        return metrics;
    }
}
