package io.ttcensus.metrics;

import java.nio.charset.StandardCharsets;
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

    /** Sorts {@code all}. */
    void write(List<Series> all, Exporter.Format format, Text text) {
        text.add(heads.getOrDefault(format, new byte[0]));
        all.sort(this::compare);
        for (int i = 0; i < all.size(); i++) {
            if (i + 1 == all.size() || compare(all.get(i), all.get(i + 1)) != 0) {
                write(all.get(i), text);
            }
        }
    }

    private void write(Series series, Text text) {
        for (int i = 0; i < labelOrder.length; i++) {
            text.add(joints[i]).addEscaped(series.labelValues().get(labelOrder[i]));
        }
        text.add(joints[labelOrder.length]);
        (isInfo ? text.add('1') : text.addReal(series.value())).add('\n');
    }

    /** Most values are the very same string, which spares comparing their characters. */
    @SuppressWarnings("ReferenceEquality")
    private int compare(Series one, Series other) {
        for (int label : labelOrder) {
            String mine = one.labelValues().get(label);
            String theirs = other.labelValues().get(label);
            int order = mine == theirs ? 0 : mine.compareTo(theirs);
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
