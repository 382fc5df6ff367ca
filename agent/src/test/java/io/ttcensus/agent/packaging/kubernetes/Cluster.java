package io.ttcensus.agent.packaging.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** A real API server and its etcd, on loopback. It has no node and no controller, so no pod runs. */
record Cluster(Path home, Command.Running etcd, Command.Running server) implements AutoCloseable {
    static Cluster start(Path home) throws IOException {
        String token = UUID.randomUUID().toString();
        Files.writeString(home.resolve("tokens.csv"), token + ",test,test,system:masters\n");
        Command.of("openssl", "genrsa", "-out", "accounts.key", "2048")
                .in(home)
                .run()
                .succeeded();
        String store;
        String peer;
        int port;
        // None of these takes port 0.
        try (ServerSocket first = freePort();
                ServerSocket second = freePort();
                ServerSocket third = freePort()) {
            store = "http://127.0.0.1:" + first.getLocalPort();
            peer = "http://127.0.0.1:" + second.getLocalPort();
            port = third.getLocalPort();
        }
        Files.writeString(home.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: apiserver.crt}}]
                users: [{name: test, user: {token: "%s"}}]
                contexts: [{name: test, context: {cluster: test, user: test}}]
                current-context: test
                """.formatted(port, token));
        Cluster cluster = new Cluster(
                home,
                Command.of(
                                "etcd",
                                "--data-dir=etcd",
                                "--unsafe-no-fsync",
                                "--listen-client-urls=" + store,
                                "--advertise-client-urls=" + store,
                                "--listen-peer-urls=" + peer,
                                "--initial-advertise-peer-urls=" + peer,
                                "--initial-cluster=default=" + peer)
                        .in(home)
                        .start(),
                Command.of(
                                "kube-apiserver",
                                "--etcd-servers=" + store,
                                "--bind-address=127.0.0.1",
                                "--advertise-address=127.0.0.1",
                                "--endpoint-reconciler-type=none",
                                "--secure-port=" + port,
                                "--cert-dir=.",
                                "--token-auth-file=tokens.csv",
                                "--authorization-mode=RBAC",
                                "--service-cluster-ip-range=10.0.0.0/24",
                                "--service-account-issuer=test",
                                "--service-account-key-file=accounts.key",
                                "--service-account-signing-key-file=accounts.key")
                        .in(home)
                        .start());
        try {
            cluster.awaitReady();
            return cluster;
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private void awaitReady() {
        await().atMost(Duration.ofSeconds(100))
                .pollInterval(Duration.ofSeconds(1))
                .failFast(() -> assertThat(List.of(etcd, server))
                        .allSatisfy(each -> assertThat(each.process().isAlive())
                                .as("%s", each.err())
                                .isTrue()))
                .until(() ->
                        Chart.tool(home, "kubectl", "get", "--raw", "/readyz").status() == 0);
    }

    Command.Result kubectl(Object... arguments) {
        return Chart.tool(home, "kubectl", List.of(arguments)).succeeded();
    }

    Command.Result helm(Object... arguments) {
        return Chart.tool(home, "helm", List.of(arguments)).succeeded();
    }

    /** The stored resources that "kubectl get" lists for these arguments. */
    List<JsonNode> get(Object... arguments) {
        return Cli.parse(kubectl("get", "--output=json", List.of(arguments)).out())
                .path("items")
                .valueStream()
                .toList();
    }

    @Override
    public void close() {
        server.close();
        etcd.close();
    }
}
