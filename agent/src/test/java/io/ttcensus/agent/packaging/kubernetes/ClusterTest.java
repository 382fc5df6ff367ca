package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real API server takes the chart and the plain manifests. Each test has a namespace of its own. */
@Tag("long")
class ClusterTest {
    private static final String OURS = "--selector=app.kubernetes.io/name=ttcensus";
    private static final Path PLAIN = TestData.project("packaging/kubernetes");

    private static Cluster cluster;

    private final String namespace = "test-" + UUID.randomUUID();

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        cluster = Cluster.start(home);
        cluster.kubectl(
                "create",
                "-f",
                System.getProperty(
                        "ttcensus.operatorCrds",
                        Chart.SAMPLES.resolve("operator-stand-in.yaml").toString()));
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void makeTheNamespace() {
        cluster.kubectl("create", "namespace", namespace);
    }

    private void install(String release, Object... arguments) {
        cluster.helm("upgrade", "--install", "-n", namespace, release, Chart.FOLDER, List.of(arguments));
    }

    private void apply(Path manifests) {
        assertThat(cluster.kubectl("apply", "-n", namespace, "--validate=strict", "-f", manifests)
                        .err())
                .isEmpty();
    }

    private List<JsonNode> stored() {
        return cluster.get("-n", namespace, "daemonsets,podmonitors,prometheusrules,secrets", OURS);
    }

    @Test
    void everyValueIsAcceptedAndCanBeTakenBack() throws IOException {
        Path rendered = Files.writeString(
                cluster.home().resolve("rendered.yaml"),
                Chart.template(cluster.home(), Chart.EVERYTHING, "--set", "dashboards.namespace=")
                        .succeeded()
                        .out());
        cluster.kubectl("create", "-n", namespace, "--dry-run=server", "--validate=strict", "-f", rendered);

        install("ttcensus");
        JsonNode plain = Chart.only(stored(), "DaemonSet").path("spec");
        install("ttcensus", Chart.EVERYTHING);

        assertThat(Chart.only(stored(), "DaemonSet")
                        .at("/spec/template/spec/containers/0/livenessProbe")
                        .propertyNames())
                .contains("tcpSocket")
                .doesNotContain("httpGet");
        Chart.assertHasTheRulesAndDashboards(
                Stream.concat(stored().stream(), cluster.get("-n", "default", "configmaps", OURS).stream())
                        .toList());

        install("ttcensus", "--reset-values");
        assertThat(stored())
                .singleElement()
                .satisfies(left -> assertThat(left.path("spec")).isEqualTo(plain));
        cluster.helm("uninstall", "-n", namespace, "ttcensus");
        assertThat(stored()).isEmpty();
    }

    @Test
    void thePlainManifestsAndThenTheChartUpgradeTheReleasedManifestsInPlace() {
        apply(Chart.SAMPLES.resolve("released"));
        List<String> identities = identities();

        apply(PLAIN);
        assertThat(identities()).hasSize(2).isEqualTo(identities);

        install(
                "ttcensus",
                "--take-ownership",
                "--server-side=false",
                "--set",
                "podMonitor.enabled=true,image.tag=next");
        assertThat(identities()).isEqualTo(identities);
        assertThat(Chart.only(stored(), "DaemonSet").path("spec").findValuesAsString("image"))
                .containsOnly("ttcensus:next");
    }

    @Test
    void passwordsCanBeTurnedOnAfterTakingOverTheReleasedManifests() {
        apply(Chart.SAMPLES.resolve("released"));

        install("ttcensus", "--take-ownership", "--server-side=false", "--set", "podMonitor.enabled=true");
        install("ttcensus", Chart.EVERYTHING, "--set", "dashboards.enabled=false");

        assertThat(Chart.only(stored(), "DaemonSet").path("spec").findValues("httpGet"))
                .isEmpty();
    }

    private List<String> identities() {
        return stored().stream()
                .map(each -> each.at("/metadata/uid").asString())
                .toList();
    }

    @Test
    void twoReleasesSelectOnlyTheirOwnPodsAndBothJobsAreKnownAsAgents() {
        install("ttcensus");
        install("x".repeat(53), Chart.EVERYTHING, "--set", "dashboards.namespace=");

        assertThat(cluster.get("-n", namespace, "daemonsets").stream()
                        .map(each -> each.at("/spec/selector/matchLabels/app.kubernetes.io~1name")
                                .asString()))
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(job -> job.contains("ttcensus"));
    }
}
