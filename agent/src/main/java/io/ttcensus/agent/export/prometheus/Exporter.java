package io.ttcensus.agent.export.prometheus;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ttcensus.agent.export.Distribution;
import io.ttcensus.agent.export.Meters;
import io.ttcensus.agent.export.Series;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes scrapes with Micrometer's Prometheus registry. A scrape shows exactly the series given, so it never mixes two polls. */
public final class Exporter {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Meters meters = new Meters(registry);
    private final DurationCollector durations = new DurationCollector();

    /** The library's own choice would ignore the weights in an Accept header, and could be protobuf. */
    public enum Format {
        TEXT("text/plain; version=0.0.4; charset=utf-8"),
        OPEN_METRICS("application/openmetrics-text; version=1.0.0; charset=utf-8");

        private static final Pattern WEIGHT = Pattern.compile(";\\s*q=([01](\\.\\d{1,3})?)");

        public final String contentType;

        Format(String contentType) {
            this.contentType = contentType;
        }

        /** OpenMetrics when an Accept header weights it at least as high as plain text. */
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
    }

    public Exporter() {
        registry.throwExceptionOnRegistrationFailure();
        registry.config().meterFilter(new Suffixes());
        registry.getPrometheusRegistry().register(durations);
    }

    /** A value that is not finite is left out. Of two series with the same labels, the later is used. */
    public synchronized void scrape(
            List<Series> series, List<Distribution> distributions, Format format, OutputStream out) throws IOException {
        meters.show(series);
        durations.show(distributions);
        registry.scrape(out, format.contentType);
    }

    /** The registry adds _total itself, and keeps _info only when it is written .info. */
    private static final class Suffixes implements MeterFilter {
        private static final Pattern SUFFIX = Pattern.compile("_(total|info)$");

        @Override
        public Meter.Id map(Meter.Id id) {
            return id.withName(
                    SUFFIX.matcher(id.getName()).replaceFirst(id.getType() == Meter.Type.COUNTER ? "" : ".$1"));
        }
    }
}
