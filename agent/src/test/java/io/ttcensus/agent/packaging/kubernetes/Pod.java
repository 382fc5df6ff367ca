package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Stands in for the kubelet: runs a real agent as the DaemonSet says, with a folder for the container's root. */
record Pod(JsonNode container, Path root, Command.Running agent, URI url) implements AutoCloseable {
    static final String NODE = "galaxy-1";

    /** {@code secrets} has a folder of files for each Secret that the user made. */
    static Pod start(List<JsonNode> resources, Path secrets, Path root) throws IOException {
        for (JsonNode secret : Chart.all(resources, "Secret")) {
            Path files = Files.createDirectory(
                    secrets.resolve(secret.at("/metadata/name").asString()));
            for (Map.Entry<String, JsonNode> file : secret.path("data").properties()) {
                Files.write(
                        files.resolve(file.getKey()),
                        Base64.getDecoder().decode(file.getValue().asString()));
            }
        }
        JsonNode spec = Chart.only(resources, "DaemonSet").at("/spec/template/spec");
        JsonNode container = spec.at("/containers/0");
        for (JsonNode mount : container.path("volumeMounts")) {
            Path place = Files.createDirectories(
                    Path.of(root + mount.path("mountPath").asString()));
            JsonNode volume =
                    Cli.find(spec.path("volumes"), "name", mount.path("name").asString());
            if (volume.has("secret")) {
                mount(secrets.resolve(volume.at("/secret/secretName").asString()), place);
            }
        }
        Command command = Command.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "@" + TestData.project("packaging/jvm.options"),
                "-XX:MaxRAM="
                        + container.at("/resources/limits/memory").asString().replace("i", ""),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                container
                        .path("args")
                        .valueStream()
                        .map(word -> word.asString().replace("=/", "=" + root + "/"))
                        .toList());
        for (JsonNode variable : container.path("env")) {
            String value =
                    variable.at("/valueFrom/fieldRef/fieldPath").asString("").equals("spec.nodeName")
                            ? NODE
                            : variable.path("value").asString();
            command.env(variable.path("name").asString(), value.startsWith("/") ? root + value : value);
        }
        Command.Running agent = command.env("TTCENSUS_LISTEN", "127.0.0.1:0")
                .env("TTCENSUS_ROOT", root)
                .start();
        try {
            return new Pod(container, root, agent, URI.create(Agents.urlOf(agent)));
        } catch (RuntimeException | AssertionError e) {
            agent.close();
            throw e;
        }
    }

    /** As the kubelet mounts and updates a Secret: each file is a link through {@code ..data}, which is swapped. */
    static void mount(Path secret, Path place) throws IOException {
        Path version = Files.createTempDirectory(place, "..");
        try (Stream<Path> files = Files.list(secret)) {
            for (Path name : files.map(Path::getFileName).toList()) {
                Files.copy(secret.resolve(name), version.resolve(name));
                if (!Files.isSymbolicLink(place.resolve(name))) {
                    Files.createSymbolicLink(
                            place.resolve(name), Path.of("..data").resolve(name));
                }
            }
        }
        Files.move(
                Files.createSymbolicLink(place.resolve("..next"), version),
                place.resolve("..data"),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** The kubelet shows no certificate, and checks none. */
    void assertPasses(String probeName) throws IOException {
        JsonNode probe = container.required(probeName);
        assertThat(probe.findValuesAsString("port"))
                .containsExactly(container.at("/ports/0/name").asString());
        if (probe.has("tcpSocket")) {
            new Socket(url.getHost(), url.getPort()).close();
        } else {
            String address = probe.at("/httpGet/scheme").asString("HTTP") + "://" + url.getAuthority()
                    + probe.at("/httpGet/path").asString();
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> curl("--insecure", address).succeeded());
        }
    }

    static Command.Result curl(Object... arguments) {
        return Command.of("curl", "--silent", "--show-error", "--fail", "--noproxy", "*", List.of(arguments))
                .run();
    }

    @Override
    public void close() {
        agent.close();
    }
}
