package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** There is no cluster here. The manifests are held against each other, the image and a real agent. */
@Tag("long")
class KubernetesTest {
    private static final JsonNode DAEMON_SET = manifest("daemonset.yaml");
    private static final JsonNode MONITOR = manifest("podmonitor.yaml");
    private static final JsonNode POD = DAEMON_SET.at("/spec/template/spec");
    private static final JsonNode AGENT = POD.at("/containers/0");

    private static JsonNode manifest(String name) {
        String toJson = "import json, sys, yaml; json.dump(yaml.safe_load(open(sys.argv[1])), sys.stdout)";
        return Cli.parse(Command.of("/usr/bin/python3", "-c", toJson, TestData.project("packaging/kubernetes/" + name))
                .run()
                .succeeded()
                .out());
    }

    private static String variable(String name) {
        return Cli.find(AGENT.path("env"), "name", name).path("value").asString();
    }

    @Test
    void theMonitorFindsThePortThatTheAgentListensOn() {
        assertThat(List.of(MONITOR, DAEMON_SET))
                .allSatisfy(each -> assertThat(each.requiredAt("/spec/selector/matchLabels"))
                        .isEqualTo(DAEMON_SET.at("/spec/template/metadata/labels")));
        JsonNode port = Cli.find(
                AGENT.path("ports"),
                "name",
                MONITOR.at("/spec/podMetricsEndpoints/0/port").asString());
        assertThat(variable("TTCENSUS_LISTEN")).isEqualTo(":" + port.path("containerPort"));
    }

    @Test
    void theAgentAnswersEveryPathThatIsAskedFor(@TempDir Path segments) throws IOException {
        try (Agent agent = Agents.start(segments)) {
            for (JsonNode path : List.of(
                    AGENT.requiredAt("/readinessProbe/httpGet/path"),
                    AGENT.requiredAt("/livenessProbe/httpGet/path"),
                    MONITOR.requiredAt("/spec/podMetricsEndpoints/0/path"))) {
                HttpURLConnection connection = (HttpURLConnection)
                        URI.create(agent.url() + path.asString()).toURL().openConnection();
                assertThat(connection.getResponseCode()).as("%s", path).isEqualTo(200);
                connection.disconnect();
            }
        }
    }

    @Test
    void theImagesUserOwnsTheHostsSegmentFolder() throws IOException {
        String user = AGENT.requiredAt("/securityContext/runAsUser").toString();
        assertThat(Files.readString(TestData.project("Dockerfile"))).contains("USER " + user + ":");
        assertThat(POD.at("/initContainers/0/command").valueStream().map(JsonNode::asString))
                .containsSequence("-o", user)
                .contains("1777")
                .endsWith(variable("TTCENSUS_DIR"));
        String mount = Cli.find(AGENT.path("volumeMounts"), "name", "shm")
                .path("mountPath")
                .asString();
        String onHost = Cli.find(POD.path("volumes"), "name", "shm")
                .at("/hostPath/path")
                .asString();
        assertThat(variable("TTCENSUS_DIR").replace(mount, onHost)).isEqualTo(SegmentDirectory.DEFAULT);
    }
}
