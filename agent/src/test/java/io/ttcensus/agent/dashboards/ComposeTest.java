package io.ttcensus.agent.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What can be known of the containers without an engine to run them. */
class ComposeTest {
    private static JsonNode services(String profile) {
        Command.Result result = Command.of(
                        "docker-compose",
                        List.of("--file", TestData.project("docker-compose.yml"), "--profile", profile),
                        List.of("config", "--format", "json"))
                .run();
        assertThat(result.succeeded().err()).isEmpty();
        return Cli.parse(result.out()).path("services");
    }

    /** The file of this host that a service sees at a path. */
    private static Path mounted(JsonNode service, String path) {
        JsonNode volume = service.path("volumes")
                .valueStream()
                .filter(each -> Path.of(path).startsWith(each.path("target").asString()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("nothing is mounted at " + path));
        return Path.of(volume.path("source").asString())
                .resolve(Path.of(volume.path("target").asString()).relativize(Path.of(path)));
    }

    @Test
    void theDemoNeedsNothingOfTheHostAndAnswersToTheNameThatPrometheusScrapes() {
        JsonNode services = services("demo");

        assertThat(services.propertyNames()).containsExactlyInAnyOrder("demo", "prometheus", "grafana");
        JsonNode demo = services.path("demo");
        assertThat(demo.propertyNames()).doesNotContain("devices", "volumes", "pid");
        assertThat(mounted(services.path("prometheus"), "/etc/prometheus/targets.yml"))
                .content()
                .contains("- %s:%s\n"
                        .formatted(demo.at("/networks/default/aliases/0").asString(), demo.at("/ports/0/target")));
    }

    @Test
    void theAgentSeesTheHostsCardsProcessesAndSegments() {
        JsonNode services = services("cards");

        assertThat(services.propertyNames()).containsExactlyInAnyOrder("agent", "prometheus", "grafana");
        JsonNode agent = services.path("agent");
        assertThat(agent.at("/devices/0/source").asString()).isEqualTo("/dev/tenstorrent");
        assertThat(agent.path("pid").asString()).isEqualTo("host");
        assertThat(mounted(agent, agent.at("/environment/TTCENSUS_DIR").asString()))
                .hasToString(SegmentDirectory.DEFAULT);
    }

    @Test
    void everyPortIsOnLoopbackAndEveryImageIsPinned() {
        JsonNode services = services("*");

        assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
                .hasSize(4)
                .allMatch(port -> port.path("host_ip").asString().equals("127.0.0.1"));
        String pinned = ".*:v?\\d+\\.\\d+\\.\\d+.*";
        assertThat(services.findValuesAsString("image")).hasSize(2).allMatch(image -> image.matches(pinned));
        assertThat(Shipped.find("(?m)^FROM (\\S+)", Shipped.read(TestData.project("Dockerfile"))))
                .allMatch(image -> image.matches(pinned));
    }

    @Test
    void grafanaIsGivenTheDashboardsAndIsTheReleaseWhoseSchemaTheyFit() {
        JsonNode services = services("demo");
        JsonNode grafana = services.path("grafana");
        String provider = Shipped.read(mounted(grafana, "/etc/grafana/provisioning/dashboards/ttcensus.yml"));

        assertThat(mounted(grafana, Shipped.find("path: (.*)", provider).getFirst()))
                .isEqualTo(Shipped.path("grafana/dashboards"));
        assertThat(mounted(
                        grafana,
                        grafana.at("/environment/GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH")
                                .asString()))
                .isRegularFile();
        assertThat(mounted(grafana, "/etc/grafana/provisioning/datasources/prometheus.yml"))
                .content()
                .contains("url: http://prometheus:" + services.at("/prometheus/ports/0/target"));
        String schema = Cli.parse(Shipped.read(Shipped.path("package.json")))
                .at("/devDependencies/@grafana~1schema")
                .asString();
        assertThat(grafana.path("image").asString()).isEqualTo("grafana/grafana:" + schema);
    }
}
