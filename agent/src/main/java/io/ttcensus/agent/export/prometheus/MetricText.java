package io.ttcensus.agent.export.prometheus;

import io.ttcensus.agent.export.Metric;
import io.ttcensus.agent.export.Series;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes one metric's series, with the labels in the order of their names, and the series in that of their values. */
final class MetricText {
    private static final String INFO = "_info";
    private static final String TOTAL = "_total";

    private final String family;
    private final boolean isInfo;
    private final int[] labelOrder;
    /** What stands before each label's value, and last what stands before the number. */
    private final byte[][] joints;

    private final Map<Exporter.Format, byte[]> heads = new EnumMap<>(Exporter.Format.class);

    /** With the values of its labels in the order that they are written. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sample(String[] labels, double value) {}

    MetricText(Metric metric) {
        boolean isCounter = metric.kind() == Metric.Kind.COUNTER;
        isInfo = !isCounter && metric.name().endsWith(INFO);
        family = metric.name().substring(0, metric.name().length() - (isCounter ? TOTAL : isInfo ? INFO : "").length());
        labelOrder = IntStream.range(0, metric.labels().size())
                .boxed()
                .sorted(Comparator.comparing(metric.labels()::get))
                .mapToInt(Integer::intValue)
                .toArray();
        joints = new byte[labelOrder.length + 1][];
        for (int i = 0; i < labelOrder.length; i++) {
            joints[i] = bytes(
                    (i == 0 ? metric.name() + "{" : "\",") + metric.labels().get(labelOrder[i]) + "=\"");
        }
        joints[labelOrder.length] = bytes(labelOrder.length == 0 ? metric.name() + " " : "\"} ");
        for (Exporter.Format format : Exporter.Format.values()) {
            Text head = new Text();
            format.head(head, family, metric.name(), isCounter ? "counter" : isInfo ? "info" : "gauge", metric.help());
            heads.put(format, head.toBytes());
        }
    }

    /** Its name without the suffix of its type. */
    String family() {
        return family;
    }

    void write(List<Series> all, Exporter.Format format, Text text) {
        Sample[] samples = new Sample[all.size()];
        Arrays.setAll(samples, i -> sample(all.get(i)));
        Arrays.sort(samples, MetricText::compare);
        text.add(heads.getOrDefault(format, new byte[0]));
        for (int i = 0; i < samples.length; i++) {
            if (i + 1 == samples.length || compare(samples[i], samples[i + 1]) != 0) {
                write(samples[i], text);
            }
        }
    }

    private Sample sample(Series series) {
        String[] labels = new String[labelOrder.length];
        for (int i = 0; i < labels.length; i++) {
            labels[i] = series.labelValues().get(labelOrder[i]);
        }
        return new Sample(labels, series.value());
    }

    private void write(Sample sample, Text text) {
        for (int i = 0; i < labelOrder.length; i++) {
            text.add(joints[i]).addEscaped(sample.labels[i]);
        }
        text.add(joints[labelOrder.length]);
        (isInfo ? text.add('1') : text.addReal(sample.value)).add('\n');
    }

    /** Most values are the very same string, which spares comparing their characters. */
    @SuppressWarnings("ReferenceEquality")
    private static int compare(Sample one, Sample other) {
        for (int i = 0; i < one.labels.length; i++) {
            int order = one.labels[i] == other.labels[i] ? 0 : one.labels[i].compareTo(other.labels[i]);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
