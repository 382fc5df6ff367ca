package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A real Prometheus on loopback. */
public record Prometheus(Command.Running running, String url) implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("msg=\"Listening on\" address=(127.0.0.1:\\d+)");

    public static Prometheus scraping(Path folder, String agentUrl) throws IOException {
        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                global: {scrape_interval: 250ms, scrape_timeout: 250ms}
                scrape_configs:
                  - job_name: ttcensus
                    static_configs: [{targets: ["%s"]}]
                """.formatted(
                        URI.create(agentUrl).getAuthority()));
        return start(folder, config);
    }

    public static Prometheus start(Path folder, Path config) {
        Command.Running running = Command.of(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:0")
                .start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> running.err().contains("ready to receive web requests")
                            && LISTENING.matcher(running.err()).find());
            return new Prometheus(
                    running,
                    "http://"
                            + LISTENING
                                    .matcher(running.err())
                                    .results()
                                    .findFirst()
                                    .orElseThrow()
                                    .group(1));
        } catch (RuntimeException e) {
            running.close();
            throw e;
        }
    }

    public List<Double> query(String expression) {
        return results(expression).stream()
                .map(result -> Double.valueOf(result.at("/value/1").asString().replace("Inf", "Infinity")))
                .toList();
    }

    /** One label of each series that a query returns. */
    public List<String> labels(String expression, String label) {
        return results(expression).stream()
                .map(result -> result.path("metric").path(label).asString())
                .toList();
    }

    private List<JsonNode> results(String expression) {
        return api("query?query=" + URLEncoder.encode(expression, StandardCharsets.UTF_8))
                .path("result")
                .valueStream()
                .toList();
    }

    /** The data that a path under {@code /api/v1/} answers with. */
    public JsonNode api(String path) {
        JsonNode answer =
                Cli.parse(new String(Scrape.get(url + "/api/v1/" + path).body(), StandardCharsets.UTF_8));
        assertThat(answer.path("status").asString()).as("%s: %s", path, answer).isEqualTo("success");
        return answer.path("data");
    }

    @Override
    public void close() {
        running.close();
    }
}
