package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

class RulesTest {
    static List<Path> cases() {
        return Shipped.files("prometheus/tests");
    }

    @ParameterizedTest
    @MethodSource("cases")
    void promtoolPassesTheCases(Path file) {
        assertThat(Command.of("promtool", "test", "rules", file)
                        .run()
                        .succeeded()
                        .out())
                .contains("SUCCESS");
    }

    /** The Prometheus Operator routes alerts by this label. */
    @Test
    void everyAlertKeepsItsTargetsNamespace(@TempDir Path folder) throws IOException {
        ArrayNode firing = YAMLMapper.shared().createArrayNode();
        for (Path file : cases()) {
            String text = Shipped.read(file)
                    .replaceAll("(- series: [\\w:]+\\{)", "$1namespace=\"n\", ")
                    .replace("exp_labels: {", "exp_labels: {namespace: n, ");
            JsonNode all = YAMLMapper.shared().readTree(text);
            List<ObjectNode> tests = all.path("tests")
                    .valueStream()
                    .filter(each -> each.path("name").asString("").matches("\\w+ fires.*"))
                    .map(each -> ((ObjectNode) each).without("promql_expr_test"))
                    .toList();
            firing.addAll(tests);
            List<String> rules = all.path("rule_files")
                    .valueStream()
                    .map(each -> file.resolveSibling(each.asString()).toString())
                    .toList();
            Path copy = Files.writeString(
                    folder.resolve(file.getFileName()),
                    YAMLMapper.shared().writeValueAsString(Map.of("rule_files", rules, "tests", tests)));
            Command.of("promtool", "test", "rules", copy).run().succeeded();
        }
        assertThat(firing.findValues("exp_labels")).isNotEmpty().allMatch(labels -> labels.has("namespace"));
    }

    @Test
    void promtoolAcceptsTheConfigurationAndFindsEveryRuleFile() {
        Command.Result result = Command.of("promtool", "check", "config", Shipped.path("prometheus/prometheus.yml"))
                .run();

        assertThat(result.succeeded().out())
                .contains(Shipped.files("prometheus/rules").size() + " rule files found")
                .doesNotContain("WARNING");
    }

    @Test
    void everyAlertHasACaseThatFiresOneThatDoesNotAndARunbookEntry() {
        String rules = Shipped.readAll("prometheus/rules");
        String cases = Shipped.readAll("prometheus/tests");
        List<String> alerts = Shipped.find("- alert: (\\w+)", rules);

        assertThat(Shipped.find("- name: (\\w+) fires", cases)).hasSameElementsAs(alerts);
        assertThat(Shipped.find("- name: (\\w+) does not fire", cases)).hasSameElementsAs(alerts);
        assertThat(Shipped.find("### (\\w+)", Shipped.read(TestData.project("docs/alerts.md"))))
                .hasSameElementsAs(alerts);
        assertThat(Shipped.find("runbook: docs/alerts.md#(\\w+)", rules))
                .isEqualTo(alerts.stream()
                        .map(alert -> alert.toLowerCase(Locale.ROOT))
                        .toList());
    }
}
