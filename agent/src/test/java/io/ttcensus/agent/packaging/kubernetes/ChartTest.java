package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What Helm alone can say of the chart. */
@Tag("long")
class ChartTest {
    @TempDir
    Path folder;

    @Test
    void theLinterIsContent() {
        for (List<String> values : List.of(List.<String>of(), Chart.EVERYTHING)) {
            Chart.tool(folder, "helm", "lint", "--strict", Chart.FOLDER, values).succeeded();
        }
    }

    @Test
    void thePlainManifestsAreCurrent() throws IOException {
        Path made = folder.resolve("made");
        Command.of(TestData.project("scripts/manifests"), made).run().succeeded();

        assertThat(Command.of("diff", "-ru", TestData.project("packaging/kubernetes"), made)
                        .run())
                .as("run scripts/manifests")
                .isEqualTo(new Command.Result(0, "", ""));
    }

    @Test
    void theChartHasTheProjectsVersion() throws IOException {
        String version = Pattern.compile("<version>(.*)</version>")
                .matcher(Files.readString(TestData.project("pom.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        JsonNode chart = Chart.read(Chart.FOLDER.resolve("Chart.yaml"));

        assertThat(List.of(
                        chart.path("version").asString(),
                        chart.path("appVersion").asString()))
                .containsOnly(version);
    }

    @Test
    void aPackagedChartHasTheRulesAndDashboardsAsTheyAre() throws IOException {
        Chart.tool(folder, "helm", "package", Chart.FOLDER, "--version", "1.0.0", "--destination", folder)
                .succeeded();
        List<JsonNode> resources = Chart.documents(Chart.tool(
                        folder, "helm", "template", "ttcensus", folder.resolve("ttcensus-1.0.0.tgz"), Chart.EVERYTHING)
                .succeeded()
                .out());

        Chart.assertHasTheRulesAndDashboards(resources);
        Path rules = Files.writeString(
                folder.resolve("rules.yml"),
                Chart.only(resources, "PrometheusRule").path("spec").toString());
        assertThat(rules).content().contains("{{ $labels.instance }}");
        Command.of("promtool", "check", "rules", rules).run().succeeded();
    }

    @ParameterizedTest
    @CsvSource({"rules, prometheusRule", "dashboards, dashboards"})
    void aCopyWithoutWhatALinkLedToIsRefused(String link, String value) throws IOException {
        Path copy = folder.resolve("copy");
        Command.of("cp", "-r", Chart.FOLDER, copy).run().succeeded();
        Files.delete(copy.resolve("rules"));
        Files.delete(copy.resolve("dashboards"));

        assertThat(Chart.tool(folder, "helm", "template", "ttcensus", copy, "--set", value + ".enabled=true")
                        .err())
                .contains("the chart has no " + link);
    }

    @Test
    void everyValueReachesItsPlace() {
        JsonNode values = Chart.read(Chart.SAMPLES.resolve("everything.yaml"));
        List<JsonNode> resources = Chart.render(folder, Chart.EVERYTHING);
        JsonNode daemonSet = Chart.only(resources, "DaemonSet");
        JsonNode pod = daemonSet.at("/spec/template/spec");
        JsonNode agent = pod.at("/containers/0");

        assertThat(values.propertyNames())
                .containsExactlyElementsOf(
                        Chart.read(Chart.FOLDER.resolve("values.yaml")).propertyNames());
        assertThat(List.of("imagePullSecrets", "tolerations", "affinity", "priorityClassName"))
                .allSatisfy(name -> assertThat(pod.path(name)).isEqualTo(values.required(name)));
        assertThat(pod.path("nodeSelector").propertyNames())
                .containsOnly("example.com/tenstorrent", "kubernetes.io/os", "kubernetes.io/arch");
        assertThat(pod.findValuesAsString("image")).hasSize(3).containsOnly("registry.example:5000/ops/ttcensus:1.10");
        assertThat(pod.findValuesAsString("imagePullPolicy")).containsExactly("Always", "Always", "Always");
        assertThat(daemonSet.at("/spec/template/metadata"))
                .isEqualTo(YAMLMapper.shared().readTree("""
                labels: {team: "no", app.kubernetes.io/name: ttcensus}
                annotations: {note: "a: {{ b }} # c"}
                """));
        assertThat(daemonSet
                        .at("/spec/updateStrategy/rollingUpdate/maxUnavailable")
                        .asInt())
                .isEqualTo(2);
        assertThat(agent.at("/resources/limits/memory").asString()).isEqualTo("2Gi");
        assertThat(agent.path("args").valueStream().map(JsonNode::asString))
                .contains("--max-series=1000000", "--retain=0", "--fit-window=10m", "--old-driver-sensors=true");
        assertThat(agent.path("env").values()).contains(values.at("/extraEnv/0"));
        assertThat(agent.at("/ports/0/containerPort").asInt()).isEqualTo(9400);
        assertThat(pod.path("volumes").findValuesAsString("path")).contains("/srv/census");
        assertThat(List.of("PodMonitor", "PrometheusRule"))
                .allSatisfy(kind -> assertThat(Chart.only(resources, kind)
                                .at("/metadata/labels/release")
                                .asString())
                        .isEqualTo("stack"));
        assertThat(Chart.all(resources, "ConfigMap"))
                .isNotEmpty()
                .allSatisfy(each -> assertThat(Stream.of(
                                        "namespace",
                                        "labels/grafana_dashboard",
                                        "labels/team",
                                        "annotations/grafana_folder")
                                .map(path -> each.at("/metadata/" + path).stringValue()))
                        .containsExactly("default", "1", "ops", "ttcensus"));
    }

    @Test
    void runningAgentsNeverSeeAWebConfigurationThatTheirProbesDoNotMatch() {
        assertThat(Stream.of("false", "true")
                        .map(required ->
                                Chart.render(folder, "--set", "tls.secretName=a,tls.requireClientCert=" + required))
                        .map(resources -> Chart.only(resources, "Secret")
                                .at("/metadata/name")
                                .asString()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeselector.a=b                       | 'nodeselector' not allowed
            nodeSelector.cards=true                | /nodeSelector/cards
            image.repository=example/ttcensus:1    | /image/repository
            port=80                                | /port
            maxUnavailable=0                       | /maxUnavailable
            options.maxSeries=1                    | 'maxSeries' not allowed
            options.max-series=-1                  | /options/max-series
            options.retain=5                       | /options/retain
            options.fit-window=0s                  | /options/fit-window
            extraEnv[0].name=TTCENSUS_LISTEN       | extraEnv sets TTCENSUS_LISTEN
            basicAuthUsers.prometheus=hunter2      | basicAuthUsers.prometheus is not a bcrypt hash
            tls.secretName=                        | set tls.secretName
            podMonitor.serverName=                 | set podMonitor.serverName
            podMonitor.clientCertSecretName=       | set podMonitor.clientCertSecretName
            podMonitor.basicAuthSecretName=        | set podMonitor.basicAuthSecretName
            """, quoteCharacter = '"')
    void aValueThatCouldNotWorkIsRefusedByName(String value, String words) {
        Command.Result result = Chart.template(folder, Chart.EVERYTHING, "--set", value);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(words).doesNotContain("hunter2");
    }

    @Test
    void theGuidesValuesAreAccepted() throws IOException {
        String hash = Chart.read(Chart.SAMPLES.resolve("everything.yaml"))
                .at("/basicAuthUsers/prometheus")
                .asString();
        List<String> examples = Pattern.compile("(?s)```yaml\n# values.yaml\n(.*?)```")
                .matcher(Files.readString(TestData.project("docs/guides/kubernetes.md")))
                .results()
                .map(example -> example.group(1).replace("$2y$10$…", hash))
                .toList();

        assertThat(examples).hasSize(2);
        for (String example : examples) {
            Path file = Files.writeString(folder.resolve("values.yaml"), example);
            assertThat(Chart.all(Chart.render(folder, "--values", file), "PodMonitor"))
                    .hasSize(1);
        }
    }
}
