package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The Helm chart, and what Helm makes of it. */
final class Chart {
    static final Path FOLDER = TestData.project("packaging/helm/ttcensus");
    static final Path SAMPLES = TestData.project("agent/src/test/resources/kubernetes");
    /** Helm's arguments that set every value. */
    static final List<String> EVERYTHING =
            List.of("--values", SAMPLES.resolve("everything.yaml").toString());

    private Chart() {}

    /** Helm or kubectl, with none of the user's variables or files, and so none of the user's clusters. */
    static Command.Result tool(Path home, Object... words) {
        return Command.of(
                        "env",
                        "-i",
                        "PATH=" + System.getenv("PATH"),
                        "HOME=" + home,
                        "KUBECONFIG=" + home.resolve("kubeconfig"),
                        List.of(words))
                .run();
    }

    static Command.Result template(Path home, Object... arguments) {
        return tool(home, "helm", "template", "ttcensus", FOLDER, List.of(arguments));
    }

    static List<JsonNode> render(Path home, Object... arguments) {
        return documents(template(home, arguments).succeeded().out());
    }

    static List<JsonNode> documents(String yaml) {
        return Stream.of(yaml.split("(?m)^---$"))
                .map(YAMLMapper.shared()::readTree)
                .filter(JsonNode::isObject)
                .toList();
    }

    static JsonNode read(Path file) {
        return YAMLMapper.shared().readTree(file);
    }

    static List<JsonNode> all(List<JsonNode> resources, String kind) {
        return resources.stream()
                .filter(each -> each.path("kind").asString().equals(kind))
                .toList();
    }

    static JsonNode only(List<JsonNode> resources, String kind) {
        assertThat(all(resources, kind)).as(kind).hasSize(1);
        return all(resources, kind).getFirst();
    }

    static List<Path> filesIn(String folder) throws IOException {
        try (Stream<Path> files = Files.list(TestData.project(folder))) {
            return files.sorted().toList();
        }
    }

    /** The rules and the dashboards among the resources are those of {@code dashboards/}, unchanged. */
    static void assertHasTheRulesAndDashboards(List<JsonNode> resources) throws IOException {
        assertThat(only(resources, "PrometheusRule").at("/spec/groups").values())
                .isNotEmpty()
                .containsExactlyElementsOf(filesIn("dashboards/prometheus/rules").stream()
                        .flatMap(file -> read(file).path("groups").valueStream())
                        .toList());
        Map<String, String> expected = new HashMap<>();
        for (Path file : filesIn("dashboards/grafana/dashboards")) {
            expected.put(file.getFileName().toString(), Files.readString(file));
        }
        assertThat(all(resources, "ConfigMap").stream()
                        .flatMap(each -> each.path("data").propertyStream())
                        .map(file -> Map.entry(file.getKey(), file.getValue().asString())))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected.entrySet());
    }
}
