package io.ttcensus.agent.export.otlp;

import io.ttcensus.agent.io.BadInputException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What the standard {@code OTEL_*} variables ask for. Micrometer's own reading of them departs from the specification. */
public record OtlpSettings(
        String url,
        Duration interval,
        Duration timeout,
        boolean gzip,
        Map<String, String> headers,
        Map<String, String> resource) {
    private static final String PREFIX = "OTEL_EXPORTER_OTLP_";
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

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
        Map<String, String> resource = pairs("OTEL_RESOURCE_ATTRIBUTES", variables);
        variables.apply("OTEL_SERVICE_NAME").ifPresent(name -> resource.put("service.name", name));
        return Optional.of(new OtlpSettings(
                url.get(),
                millis(
                        "OTEL_METRIC_EXPORT_INTERVAL",
                        variables.apply("OTEL_METRIC_EXPORT_INTERVAL").orElse("60000")),
                millis(PREFIX + "TIMEOUT", otlp.apply("TIMEOUT").orElse("10000")),
                otlp.apply("COMPRESSION").filter("gzip"::equalsIgnoreCase).isPresent(),
                headers(variables),
                resource));
    }

    private static Map<String, String> headers(Function<String, Optional<String>> variables) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String variable : List.of(PREFIX + "HEADERS", PREFIX + "METRICS_HEADERS")) {
            headers.putAll(pairs(variable, variables));
            if (!headers.entrySet().stream()
                    .allMatch(header -> header.getKey().matches("[\\w!#$%&'*+.^`|~-]+")
                            && header.getValue().matches("\\P{Cntrl}*"))) {
                throw new BadInputException(variable
                        + " has a header that HTTP does not allow: look for a space in a name, or a line break");
            }
        }
        return headers;
    }

    /** Pairs are split before they are decoded. A message quotes nothing, since a value may be a secret. */
    private static Map<String, String> pairs(String variable, Function<String, Optional<String>> variables) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : variables.apply(variable).orElse("").split(",", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0 && !BAD_ESCAPE.matcher(pair).find()) {
                pairs.put(decode(pair.substring(0, equals)), decode(pair.substring(equals + 1)));
            } else if (!pair.isBlank()) {
                throw new BadInputException(
                        variable
                                + " cannot be read: write it as name=value,name=value, with %2C for a comma and %25 for a percent sign");
            }
        }
        return pairs;
    }

    /** A plus sign stands for a space only in a form. */
    private static String decode(String text) {
        return URLDecoder.decode(text.strip().replace("+", "%2B"), StandardCharsets.UTF_8);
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
