package io.ttcensus.agent.export.prometheus;

import io.ttcensus.agent.export.Distribution;
import io.ttcensus.census.model.time.Scale;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the families' histograms of durations. */
final class HistogramText {
    static final String NAME = "ttcensus_family_duration_seconds";

    private static final String HELP = "Durations of clean, unbatched descriptors.";
    private static final byte[] BUCKET = (NAME + "_bucket").getBytes(StandardCharsets.UTF_8);
    /** To Prometheus 2 the spelling of a bound is part of the series' name, so it must stay. */
    private static final List<byte[]> BOUNDS = IntStream.range(0, Scale.DESCRIPTORS.buckets())
            .mapToObj(i -> i + 1 == Scale.DESCRIPTORS.buckets()
                    ? "+Inf"
                    : Double.toString(Scale.DESCRIPTORS.upperNanos(i) / 1e9))
            .map(bound -> (",le=\"" + bound + "\"} ").getBytes(StandardCharsets.UTF_8))
            .toList();

    private HistogramText() {}

    static void write(List<Distribution> all, Exporter.Format format, Text text) {
        format.head(text, NAME, NAME, "histogram", HELP);
        all.stream()
                .sorted(Comparator.comparing(Distribution::family).thenComparing(Distribution::workload))
                .forEach(each -> write(each, text));
    }

    private static void write(Distribution distribution, Text text) {
        byte[] labels = new Text()
                .add("{family=\"")
                .addEscaped(distribution.family())
                .add("\",workload=\"")
                .addEscaped(distribution.workload())
                .add('"')
                .toBytes();
        long count = 0;
        for (int bucket = 0; bucket < BOUNDS.size(); bucket++) {
            count += distribution.histogram().count(bucket);
            text.add(BUCKET).add(labels).add(BOUNDS.get(bucket)).addCount(count).add('\n');
        }
        text.add(NAME + "_count").add(labels).add("} ").addCount(count).add('\n');
        text.add(NAME + "_sum").add(labels).add("} ");
        text.addReal(distribution.sumSeconds()).add('\n');
    }
}
