package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Stands in for Docker, in a sandbox. It has no registry: the images that the project names are made from local parts. */
record Podman(Sandbox sandbox) {
    /** Serves Docker's API too. */
    static Podman start(Sandbox sandbox, Path debian) throws IOException {
        Path folder = sandbox.folder();
        Files.writeString(folder.resolve("containers.conf"), """
                [containers]
                log_driver = "k8s-file"
                default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
                pids_limit = 0
                [engine]
                runtime = "runc"
                cgroup_manager = "cgroupfs"
                events_logger = "file"
                pull_policy = "never"
                compat_api_enforce_docker_hub = false
                [network]
                network_backend = "netavark"
                network_config_dir = "/run/networks"
                """);
        Files.writeString(folder.resolve("storage.conf"), """
                [storage]
                driver = "overlay"
                runroot = "/run/containers/storage"
                graphroot = "%s"
                """.formatted(folder.resolve("storage")));
        Files.writeString(folder.resolve("registries.conf"), "unqualified-search-registries = []\n");
        Files.writeString(folder.resolve("config.json"), "{}");
        Podman podman = new Podman(sandbox);
        podman.run("podman", "import", debian, "localhost/debian");
        podman.makeStandIns();
        podman.command("podman", "system", "service", "--time=0", "unix:///run/podman.sock")
                .start();
        Sandbox.eventually(() -> podman.run("test", "-S", "/run/podman.sock"));
        return podman;
    }

    private void makeStandIns() throws IOException {
        Path parts = Files.createDirectory(sandbox.folder().resolve("parts"));
        Path jdk = Path.of(System.getProperty("java.home"));
        run("cp", "-rL", jdk, parts.resolve("jdk"));
        run(
                "bash",
                "-ec",
                "cp -rL \"$(dirname \"$(readlink -f \"$(command -v mvn)\")\")/..\" \"$0/maven\"; cp \"$(command -v prometheus)\" \"$0\"",
                parts);
        run(
                jdk.resolve("bin/jlink"),
                "--add-modules=java.se,jdk.unsupported,jdk.zipfs,jdk.management,jdk.net",
                "--output",
                parts.resolve("jre"));
        // It builds from the artifacts that this build has fetched, whichever repository they came from.
        standIn(nameIn("Dockerfile", "maven:"), """
                COPY jdk /opt/jdk
                COPY maven /opt/maven
                RUN printf '#!/bin/sh\\nexec /opt/maven/bin/mvn -o -Daether.enhancedLocalRepository.trackingFilename=none "$@"' \\
                    >/usr/bin/mvn && chmod +x /usr/bin/mvn
                ENV JAVA_HOME=/opt/jdk PATH=/opt/jdk/bin:/usr/sbin:/usr/bin
                """);
        standIn(nameIn("Dockerfile", "eclipse-temurin:"), """
                COPY jre /opt/java/openjdk
                ENV JAVA_HOME=/opt/java/openjdk PATH=/opt/java/openjdk/bin:/usr/local/bin:/usr/sbin:/usr/bin
                """);
        standIn(nameIn("docker-compose.yml", "prom/prometheus:"), """
                COPY prometheus /usr/bin/
                RUN install -d -o nobody /prometheus
                USER nobody
                ENTRYPOINT ["prometheus", "--config.file=/etc/prometheus/prometheus.yml", "--storage.tsdb.path=/prometheus"]
                """);
    }

    private static String nameIn(String file, String prefix) throws IOException {
        return Pattern.compile(prefix + "\\S+")
                .matcher(Files.readString(TestData.project(file)))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private void standIn(String tag, String steps) throws IOException {
        Path parts = sandbox.folder().resolve("parts");
        Files.writeString(parts.resolve("Dockerfile"), "FROM localhost/debian\n" + steps);
        build(parts, "--tag", tag);
    }

    void build(Path context, Object... options) {
        try (Command.Running build = command(
                        "podman",
                        "build",
                        "--format=docker",
                        "--layers=false",
                        "--pull=never",
                        "--network=none",
                        List.of(options),
                        context)
                .start()) {
            assertThat(build.process().onExit()).succeedsWithin(Duration.ofMinutes(10));
            build.finish().succeeded();
        }
    }

    Command command(Object... words) {
        return sandbox.command(words)
                .env("CONTAINERS_CONF", sandbox.folder().resolve("containers.conf"))
                .env("CONTAINERS_STORAGE_CONF", sandbox.folder().resolve("storage.conf"))
                .env("CONTAINERS_REGISTRIES_CONF", sandbox.folder().resolve("registries.conf"))
                .env("DOCKER_CONFIG", sandbox.folder())
                .env("DOCKER_HOST", "unix:///run/podman.sock");
    }

    String run(Object... words) {
        return command(words).run().succeeded().out();
    }
}
