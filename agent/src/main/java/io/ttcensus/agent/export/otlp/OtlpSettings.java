package io.ttcensus.agent.export.otlp;

import io.ttcensus.agent.io.BadInputException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the standard {@code OTEL_*} variables ask for. Micrometer itself reads the headers, compression and resource. */
public record OtlpSettings(String url, Duration interval, Duration timeout) {
    private static final String PREFIX = "OTEL_EXPORTER_OTLP_";

    /** Empty unless an endpoint is set. An unsupported setting is an error. */
    public static Optional<OtlpSettings> from(Function<String, Optional<String>> variables) {
        Function<String, Optional<String>> otlp =
                name -> variables.apply(PREFIX + "METRICS_" + name).or(() -> variables.apply(PREFIX + name));
        Optional<String> url = variables
                .apply(PREFIX + "METRICS_ENDPOINT")
                .or(() ->
                        variables.apply(PREFIX + "ENDPOINT").map(base -> base.replaceFirst("/*$", "") + "/v1/metrics"));
        boolean off = variables
                        .apply("OTEL_SDK_DISABLED")
                        .filter("true"::equalsIgnoreCase)
                        .isPresent()
                || variables
                        .apply("OTEL_METRICS_EXPORTER")
                        .filter(exporters -> !exporters.contains("otlp"))
                        .isPresent();
        if (url.isEmpty() || off) {
            return Optional.empty();
        }
        if (!url.get().matches("https?://[\\w.:\\[\\]-]+(/[\\w./~%=&?-]*)?")) {
            throw new BadInputException(
                    PREFIX + "ENDPOINT is not a URL such as http://collector:4318: fix it, or unset it");
        }
        allow(otlp, "PROTOCOL", "http/protobuf");
        allow(otlp, "TEMPORALITY_PREFERENCE", "cumulative");
        allow(otlp, "COMPRESSION", "gzip", "none");
        for (String name : List.of("CERTIFICATE", "CLIENT_KEY", "CLIENT_CERTIFICATE")) {
            otlp.apply(name).ifPresent(_ -> {
                throw new BadInputException(PREFIX + name
                        + " is not supported: unset it, and give Java's javax.net.ssl stores in TTCENSUS_JAVA_OPTS");
            });
        }
        return Optional.of(new OtlpSettings(
                url.get(),
                millis(
                        "OTEL_METRIC_EXPORT_INTERVAL",
                        variables.apply("OTEL_METRIC_EXPORT_INTERVAL").orElse("60000")),
                millis(PREFIX + "TIMEOUT", otlp.apply("TIMEOUT").orElse("10000"))));
    }

    private static void allow(Function<String, Optional<String>> otlp, String name, String... values) {
        otlp.apply(name)
                .filter(value -> Arrays.stream(values).noneMatch(value::equalsIgnoreCase))
                .ifPresent(value -> {
                    throw new BadInputException("the OTLP " + name + " " + BadInputException.quote(value)
                            + " is not supported: use " + String.join(" or ", values));
                });
    }

    private static Duration millis(String name, String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new BadInputException(
                    name + " is " + BadInputException.quote(text) + ": give a whole number of milliseconds above 0");
        }
        return Duration.ofMillis(Long.parseLong(text));
    }
}
