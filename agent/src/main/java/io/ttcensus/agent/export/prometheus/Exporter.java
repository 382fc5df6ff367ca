package io.ttcensus.agent.export.prometheus;

import io.ttcensus.agent.export.Distribution;
import io.ttcensus.agent.export.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Renders series as a scrape. Each scrape shows exactly what it was given, so it never mixes two polls.
 *
 * <p>The text is byte for byte that of Micrometer's Prometheus registry, and a test holds it to that. The registry itself
 * would double the time of a scrape, since it checks, copies and sorts every name and label each time.
 */
public final class Exporter {
    private final Map<String, MetricText> layouts = new HashMap<>();
    private final Text text = new Text();

    public enum Format {
        TEXT("text/plain; version=0.0.4; charset=utf-8"),
        OPEN_METRICS("application/openmetrics-text; version=1.0.0; charset=utf-8");

        private static final Pattern WEIGHT = Pattern.compile(";\\s*q=([01](\\.\\d{1,3})?)");

        public final String contentType;

        Format(String contentType) {
            this.contentType = contentType;
        }

        /** OpenMetrics when an Accept header likes it at least as much as plain text. */
        public static Format accepted(String accept) {
            double openMetrics = quality(accept, "application/openmetrics-text");
            return openMetrics > 0 && openMetrics >= quality(accept, "text/plain") ? OPEN_METRICS : TEXT;
        }

        private static double quality(String accept, String type) {
            double best = 0;
            for (String range : accept.toLowerCase(Locale.ROOT).split(",", -1)) {
                if (range.strip().startsWith(type)) {
                    Matcher weight = WEIGHT.matcher(range);
                    best = Math.max(best, weight.find() ? Double.parseDouble(weight.group(1)) : 1);
                }
            }
            return best;
        }

        /** {@code sample} is the name of the family's samples, which OpenMetrics heads without its suffix. */
        void head(Text text, String family, String sample, String type, String help) {
            if (this == TEXT) {
                String escaped = help.replace("\\", "\\\\").replace("\n", "\\n");
                text.add("# HELP ").add(sample).add(' ').add(escaped).add('\n');
                text.add("# TYPE ").add(sample).add(' ');
                text.add(type.equals("info") ? "gauge" : type).add('\n');
            } else {
                text.add("# TYPE ").add(family).add(' ').add(type).add('\n');
                text.add("# HELP ").add(family).add(' ').addEscaped(help).add('\n');
            }
        }
    }

    /** A value that is not finite is left out. Of two series with the same labels, the later stands. */
    public synchronized byte[] scrape(List<Series> series, List<Distribution> distributions, Format format) {
        Map<String, List<Series>> byName = new HashMap<>();
        for (Series each : series) {
            if (Double.isFinite(each.value())) {
                byName.computeIfAbsent(each.metric().name(), _ -> new ArrayList<>())
                        .add(each);
            }
        }
        Map<String, Runnable> families = new TreeMap<>();
        byName.forEach((name, all) -> {
            MetricText layout = layouts.computeIfAbsent(
                    name, _ -> new MetricText(all.getFirst().metric()));
            families.put(layout.family(), () -> layout.write(all, format, text));
        });
        if (!distributions.isEmpty()) {
            families.put(HistogramText.NAME, () -> HistogramText.write(distributions, format, text));
        }
        text.clear();
        families.values().forEach(Runnable::run);
        return text.add(format == Format.OPEN_METRICS ? "# EOF\n" : "").toBytes();
    }
}
