package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class GrafanaFilesTest {
    private record Damage(String dashboard, String from, String to, String complaint) {}

    private static final List<Damage> DAMAGES = List.of(
            new Damage("decode", "\"schemaVersion\"", "\"schemaVerison\"", "required property 'schemaVersion'"),
            new Damage("decode", "\"w\": 4", "\"w\": \"4\"", "/gridPos/w must be number"),
            new Damage("decode", "\"type\": \"query\"", "\"type\": \"list\"", "/templating/list/1/type must be equal"),
            new Damage("decode", "\"type\": \"stat\"", "\"type\": \"stats\"", "has no schema: statsOptions"),
            new Damage("cards", "\"bottom\"", "\"below\"", "/options/legend/placement must be equal"),
            new Damage("cards", "\"fillOpacity\"", "\"fill\"", "/custom must NOT have additional properties"),
            new Damage("family", "\"manual\"", "\"by hand\"", "/options/mapping must be equal"));

    @Test
    void grafanasSchemaTakesTheDashboardsAndRejectsEachKindOfDamage(@TempDir Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Damage damage : DAMAGES) {
            String valid = Shipped.read(Shipped.path("grafana/dashboards/ttcensus-" + damage.dashboard() + ".json"));
            files.add(Files.writeString(
                    folder.resolve(files.size() + ".json"), valid.replace(damage.from(), damage.to())));
        }

        Command.Result result = Command.of(
                        "node", Shipped.path("grafana/validate.js"), Shipped.files("grafana/dashboards"), files)
                .run();

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines().filter(line -> !line.matches("\\d+\\.json#.*")))
                .isEmpty();
        assertThat(result.status()).isEqualTo(1);
        for (int i = 0; i < DAMAGES.size(); i++) {
            String file = i + ".json#";
            String complaint = DAMAGES.get(i).complaint();
            assertThat(result.out().lines().filter(line -> line.startsWith(file)))
                    .as("%s", DAMAGES.get(i))
                    .anyMatch(line -> line.contains(complaint));
        }
    }

    @Test
    void theJsonIsWhatItsSourceBuilds(@TempDir Path folder) {
        Command.of("node", Shipped.path("grafana/build.js"), folder).run().succeeded();

        List<Path> shipped = Shipped.files("grafana/dashboards");
        assertThat(folder.toFile().list()).hasSameSizeAs(shipped);
        for (Path file : shipped) {
            assertThat(file)
                    .as("run: node dashboards/grafana/build.js")
                    .hasSameTextualContentAs(folder.resolve(file.getFileName()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"decode", "family", "cards"})
    void everyPanelIsDescribedHasUnitsAndFollowsTheVariables(String name) {
        Dashboard dashboard = Dashboard.named(name);

        assertThat(dashboard.json().at("/templating/list").findValuesAsString("name"))
                .startsWith("datasource", "instance", "workload");
        assertThat(dashboard.panels()).isNotEmpty().allSatisfy(panel -> {
            assertThat(panel.path("description").asString()).isNotBlank();
            assertThat(panel.at("/datasource/uid").asString()).isEqualTo("$datasource");
            assertThat(panel.path("targets").findValuesAsString("expr"))
                    .isNotEmpty()
                    .allMatch(expression -> expression.contains("instance=~\"$instance\""));
            assertThat(shownWithoutUnit(panel)).isEmpty();
        });
    }

    private static List<String> shownWithoutUnit(JsonNode panel) {
        List<String> queries = panel.path("targets").findValuesAsString("refId");
        return queries.stream()
                .map(id -> queries.size() == 1 ? "Value" : "Value #" + id)
                .filter(_ -> !panel.at("/fieldConfig/defaults").has("unit"))
                .filter(field -> !panel.findPath("excludeByName").has(field))
                .filter(field -> panel.at("/fieldConfig/overrides")
                        .valueStream()
                        .filter(override ->
                                override.at("/matcher/options").asString().equals(field))
                        .noneMatch(override -> override.findValuesAsString("id").contains("unit")))
                .toList();
    }
}
