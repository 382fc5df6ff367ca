package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.SnapshotSeries;
import io.ttcensus.agent.rig.Capacities;
import io.ttcensus.agent.rig.PolledLedger;
import io.ttcensus.census.answers.AnswerCache;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CounterStartsTest {
    private static final String TOTAL = "ttcensus_workload_descriptors_total[w]";
    private static final String ROW = "ttcensus_descriptors_total[w, gdn, conv, 256]";
    private static final String OWN = "ttcensus_segments_lost_total[]";

    private PolledLedger ledger;

    private record Point(Instant start, double value) {}

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        ledger = new PolledLedger(folder);
    }

    @AfterEach
    void close() {
        ledger.close();
    }

    private Map<String, Point> after(String job) {
        Script.PLAIN.run(ledger.segments, "key 0 gdn conv 256\nrecord 1e-3 4\n", "TTCENSUS_WORKLOAD=" + job);
        return points();
    }

    private Map<String, Point> points() {
        SnapshotSeries all =
                SnapshotSeries.of(ledger.poll(), new AnswerCache(), List.of(), List.of(), Integer.MAX_VALUE);
        return all.series().stream()
                .filter(series -> series.metric().kind() == Metric.Kind.COUNTER)
                .collect(Collectors.toMap(
                        series -> series.metric().name() + series.labelValues(),
                        series -> new Point(all.startOf(series).orElseThrow(), series.value())));
    }

    @Test
    void restoredCountersKeepTheirStartUntilAReboot() throws IOException {
        Map<String, Point> before = after("w");

        ledger.kill();
        assertThat(points()).isEqualTo(before).containsKeys(TOTAL, ROW, OWN);
        ledger.close();
        assertThat(after("w").get(ROW)).isEqualTo(new Point(before.get(ROW).start, 8));

        ledger.close();
        ledger.boot = "second";
        Map<String, Point> rebooted = after("w");
        before.forEach(
                (name, point) -> assertThat(rebooted.get(name).start).as(name).isAfter(point.start));
        ledger.close();
        assertThat(points()).isEqualTo(rebooted);
    }

    @Test
    void aCounterGetsANewStartExactlyWhenItBeginsAgain() {
        ledger.capacity = Capacities.of(0, Long.MAX_VALUE / 8);
        Map<String, Point> first = after("w");
        List.of("a", "b", "c").forEach(this::after);
        assertThat(points()).containsEntry(TOTAL, first.get(TOTAL)).doesNotContainKey(ROW);

        Map<String, Point> back = after("w");
        assertThat(back.get(TOTAL)).isEqualTo(new Point(first.get(TOTAL).start, 8));
        assertThat(back.get(ROW).value).isEqualTo(4);
        assertThat(back.get(ROW).start).isAfter(first.get(ROW).start);

        ledger.later = Duration.ofHours(3);
        assertThat(points()).doesNotContainKey(TOTAL);
        Point anew = after("w").get(TOTAL);
        assertThat(anew.value).isEqualTo(4);
        assertThat(anew.start).isAfter(back.get(ROW).start);
    }
}
