package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** One answer from {@code /metrics}. Names are given without the {@code ttcensus_} prefix. */
public record Scrape(String text) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Scrape of(String agentUrl) {
        HttpResponse<byte[]> response = get(agentUrl + "/metrics");
        assertThat(response.statusCode()).isEqualTo(200);
        return new Scrape(new String(response.body(), StandardCharsets.UTF_8));
    }

    public static HttpResponse<byte[]> get(String url, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url)).timeout(Duration.ofSeconds(100));
        try {
            return CLIENT.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The values of a metric's series that have all these labels, each written {@code name=value}. */
    public List<Double> values(String name, String... labels) {
        return text.lines()
                .filter(line -> line.startsWith("ttcensus_" + name + "{") || line.startsWith("ttcensus_" + name + " "))
                .filter(line -> Arrays.stream(labels)
                        .map(label -> label.replaceFirst("=", "=\"") + "\"")
                        .allMatch(label -> line.contains("{" + label) || line.contains("," + label)))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                .toList();
    }

    public double value(String name, String... labels) {
        List<Double> values = values(name, labels);
        assertThat(values).as("%s %s", name, List.of(labels)).hasSize(1);
        return values.getFirst();
    }

    public double sum(String name, String... labels) {
        return values(name, labels).stream().mapToDouble(value -> value).sum();
    }

    public List<String> metricNames() {
        return text.lines()
                .filter(line -> line.startsWith("# TYPE "))
                .map(line -> line.split(" ")[2])
                .toList();
    }

    public void assertPromtoolAccepts() {
        try (Command.Running promtool =
                Command.of("promtool", "check", "metrics").start()) {
            assertThat(promtool.send(text).finish()).isEqualTo(new Command.Result(0, "", ""));
        }
    }
}
