package io.ttcensus.metrics;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Renders series as a scrape. Each scrape shows exactly what it was given, so it never mixes two polls. */
public final class Exporter {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    /** The registry adds _total itself, and keeps _info only when it is written .info. */
    private final Meters meters =
            new Meters(registry, name -> name.replaceFirst("_total$", "").replaceFirst("_info$", ".info"));

    private final DurationCollector durations = new DurationCollector();

    public enum Format {
        TEXT("text/plain; version=0.0.4; charset=utf-8"),
        OPEN_METRICS("application/openmetrics-text; version=1.0.0; charset=utf-8");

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
            Pattern weight = Pattern.compile(";\\s*q=([01](\\.\\d{1,3})?)");
            return Arrays.stream(accept.toLowerCase(Locale.ROOT).split(",", -1))
                    .filter(range -> range.strip().startsWith(type))
                    .map(weight::matcher)
                    .mapToDouble(match -> match.find() ? Double.parseDouble(match.group(1)) : 1)
                    .max()
                    .orElse(0);
        }
    }

    public Exporter() {
        registry.throwExceptionOnRegistrationFailure();
        registry.getPrometheusRegistry().register(durations);
    }

    public synchronized byte[] scrape(List<Series> series, List<Distribution> distributions, Format format) {
        meters.show(series);
        durations.show(distributions);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            registry.scrape(bytes, format.contentType);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
