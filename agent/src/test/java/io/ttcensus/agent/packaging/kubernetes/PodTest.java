package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Prometheus;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The rendered arguments, web configuration, probes and PodMonitor are held against a real agent and Prometheus. */
@Tag("long")
class PodTest {
    @TempDir
    Path folder;

    @TempDir
    Path secrets;

    /** The Secrets that everything.yaml names. */
    @BeforeEach
    void makeSecrets() throws IOException {
        certify("server");
        certify("client");
        Files.copy(secrets.resolve("client/tls.crt"), secrets.resolve("server/ca.crt"));
        Files.copy(
                secrets.resolve("server/tls.crt"),
                Files.createDirectory(secrets.resolve("trust")).resolve("ca.crt"));
        Path login = Files.createDirectory(secrets.resolve("login"));
        Files.writeString(login.resolve("username"), "prometheus");
        Files.writeString(login.resolve("password"), "correct horse");
    }

    private void certify(String name) throws IOException {
        Command.of(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-keyout",
                        "tls.key",
                        "-out",
                        "tls.crt",
                        "-subj",
                        "/CN=" + name,
                        "-addext",
                        "subjectAltName=DNS:" + name + ".example")
                .in(Files.createDirectories(secrets.resolve(name)))
                .run()
                .succeeded();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tls.secretName=,tls.requireClientCert=false,basicAuthUsers=null | http  | true
            tls.requireClientCert=false,basicAuthUsers=null                 | https | true
            tls.secretName=,tls.requireClientCert=false                     | http  | false
            tls.requireClientCert=false                                     | https | false
            basicAuthUsers=null                                             | https | false
            tls.requireClientCert=true                                      | https | false
            """)
    void theProbesPassAndPrometheusIsLetIn(String values, String scheme, boolean open) throws IOException {
        List<JsonNode> resources = Chart.render(folder, Chart.EVERYTHING, "--set", values);
        try (Pod pod = Pod.start(resources, secrets, folder.resolve("root"));
                Prometheus prometheus = Prometheus.start(folder, configOf(Chart.only(resources, "PodMonitor"), pod))) {
            pod.assertPasses("readinessProbe");
            pod.assertPasses("livenessProbe");
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(prometheus.query(
                                    "ttcensus_build_info{instance='galaxy-1', namespace='monitoring', pod=''}"))
                            .as("%s", prometheus.api("targets"))
                            .containsExactly(1.0));

            assertThat(pod.agent().err())
                    .as("a probe comes every 10 s")
                    .doesNotContainIgnoringCase("warn", "exception");
            assertThat(pod.url().getScheme()).isEqualTo(scheme);
            assertThat(Pod.curl("--insecure", pod.url() + "/metrics").status() == 0)
                    .isEqualTo(open);
            assertThat(pod.container().path("livenessProbe").has("httpGet")).isEqualTo(open);
        }
    }

    /** Stands in for the Prometheus Operator. */
    private Path configOf(JsonNode monitor, Pod pod) throws IOException {
        JsonNode endpoint = monitor.at("/spec/podMetricsEndpoints/0");
        Map<String, Object> job = new HashMap<>(Map.of(
                "job_name", "ttcensus",
                "scheme", endpoint.path("scheme").asString("http"),
                "metrics_path", endpoint.required("path"),
                "scrape_interval", endpoint.required("interval"),
                "relabel_configs",
                        Cli.parse(endpoint.required("relabelings").toString().replace("Label", "_label")),
                "static_configs",
                        List.of(Map.of(
                                "targets", List.of(pod.url().getAuthority()),
                                "labels",
                                        Map.of(
                                                "__meta_kubernetes_pod_node_name",
                                                Pod.NODE,
                                                "namespace",
                                                "monitoring",
                                                "pod",
                                                "ttcensus-abcde")))));
        if (endpoint.has("tlsConfig")) {
            JsonNode tls = endpoint.path("tlsConfig");
            job.put(
                    "tls_config",
                    Map.of(
                            "server_name", tls.required("serverName"),
                            "ca_file", fileOf(tls.at("/ca/secret")),
                            "cert_file", fileOf(tls.at("/cert/secret")),
                            "key_file", fileOf(tls.path("keySecret"))));
        }
        if (endpoint.has("basicAuth")) {
            job.put(
                    "basic_auth",
                    Map.of(
                            "username", Files.readString(Path.of(fileOf(endpoint.at("/basicAuth/username")))),
                            "password_file", fileOf(endpoint.at("/basicAuth/password"))));
        }
        return Files.writeString(
                folder.resolve("prometheus.yml"),
                YAMLMapper.shared().writeValueAsString(Map.of("scrape_configs", List.of(job))));
    }

    private String fileOf(JsonNode key) {
        return key.isMissingNode()
                ? ""
                : secrets.resolve(key.path("name").asString(), key.path("key").asString())
                        .toString();
    }

    @Test
    void aRenewedCertificateIsServedWithoutARestart() throws IOException {
        try (Pod pod =
                Pod.start(Chart.render(folder, "--set", "tls.secretName=server"), secrets, folder.resolve("root"))) {
            certify("server");
            List<Object> request = List.of(
                    "--cacert",
                    secrets.resolve("server/tls.crt"),
                    "--connect-to",
                    "::" + pod.url().getAuthority(),
                    "https://server.example/-/healthy");
            assertThat(Pod.curl(request).err()).contains("certificate");

            Pod.mount(secrets.resolve("server"), pod.root().resolve("etc/ttcensus/tls"));

            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> Pod.curl(request).succeeded());
        }
    }

    @Test
    void theDefaultMemoryLimitGivesAHeapOf256MiBInWhichTheAgentServes() throws IOException {
        List<JsonNode> resources = Chart.render(
                folder, "--set", "extraEnv[0].name=JDK_JAVA_OPTIONS,extraEnv[0].value=-XX:+PrintCommandLineFlags");
        try (Pod pod = Pod.start(resources, secrets, folder.resolve("root"))) {
            pod.assertPasses("readinessProbe");
            assertThat(Pod.curl(pod.url() + "/metrics").succeeded().out()).contains("ttcensus_build_info");
            assertThat(pod.agent().out()).contains("-XX:MaxHeapSize=" + (256 << 20) + " ");
        }
    }

    @Test
    void aReportNamesTheNodeAndNotThePod() throws IOException {
        try (Pod pod = Pod.start(Chart.render(folder), secrets, folder.resolve("root"))) {
            assertThat(Cli.report(pod.url()).findValuesAsString("host")).containsExactly(Pod.NODE);
        }
    }

    @Test
    void theMonitorFindsThePortThatTheAgentListensOn() {
        List<JsonNode> resources = Chart.render(folder, Chart.EVERYTHING);
        JsonNode template = Chart.only(resources, "DaemonSet").at("/spec/template");
        JsonNode monitor = Chart.only(resources, "PodMonitor").path("spec");
        JsonNode agent = template.at("/spec/containers/0");

        assertThat(template.at("/metadata/labels").properties())
                .containsAll(monitor.requiredAt("/selector/matchLabels").properties());
        JsonNode port = Cli.find(
                agent.path("ports"),
                "name",
                monitor.at("/podMetricsEndpoints/0/port").asString());
        assertThat(variable(agent, "TTCENSUS_LISTEN")).isEqualTo(":" + port.path("containerPort"));
    }

    @Test
    void theImagesUserOwnsTheHostsSegmentFolder() throws IOException {
        JsonNode pod = Chart.only(Chart.render(folder), "DaemonSet").at("/spec/template/spec");
        JsonNode agent = pod.at("/containers/0");
        String user = agent.requiredAt("/securityContext/runAsUser").toString();

        assertThat(Files.readString(TestData.project("Dockerfile"))).contains("USER " + user + ":");
        assertThat(pod.at("/initContainers/0/command").valueStream().map(JsonNode::asString))
                .containsSequence("-o", user)
                .contains("1777")
                .endsWith(variable(agent, "TTCENSUS_DIR"));
        String mount = Cli.find(agent.path("volumeMounts"), "name", "shm")
                .path("mountPath")
                .asString();
        String onHost = Cli.find(pod.path("volumes"), "name", "shm")
                .at("/hostPath/path")
                .asString();
        assertThat(variable(agent, "TTCENSUS_DIR").replace(mount, onHost)).isEqualTo(SegmentDirectory.DEFAULT);
        assertThat(pod.at("/initContainers/1/command").valueStream().map(JsonNode::asString))
                .containsSequence("-o", user)
                .endsWith(variable(agent, "TTCENSUS_STATE_DIR"));
        assertThat(Cli.find(agent.path("volumeMounts"), "mountPath", variable(agent, "TTCENSUS_STATE_DIR"))
                        .path("name")
                        .asString())
                .isEqualTo(Cli.find(pod.path("volumes"), "name", "state")
                        .path("name")
                        .asString());
    }

    private static String variable(JsonNode container, String name) {
        return Cli.find(container.path("env"), "name", name).path("value").asString();
    }
}
