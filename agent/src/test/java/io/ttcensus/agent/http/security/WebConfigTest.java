package io.ttcensus.agent.http.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Against curl and OpenSSL, so that the client shares no code with the server. */
@Tag("long")
class WebConfigTest {
    /** Of "secret", as another implementation of bcrypt made it. */
    private static final String HASH = "$2y$04$abcdefghijklmnopqrstuu2r9OfJnfCsdneAXAGHnS4UpFFP8WIrW";

    private static final String TLS = "tls_server_config:\n  cert_file: server.crt\n  key_file: server.key\n";
    private static final String USERS = "basic_auth_users:\n  prometheus: " + HASH + "\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "genrsa -traditional 2048",
                "genrsa 2048",
                "ecparam -genkey -name prime256v1",
                "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384",
                "genpkey -algorithm ed25519"
            })
    void tlsIsServedWithAKeyInAnyUsualFormAndPlainHttpIsNot(String keyCommand) throws IOException {
        certify("server", keyCommand);
        try (Agent agent =
                start(TLS + "http_server_config:\n  http2: false\n  headers:\n    X-Frame-Options: deny\n")) {
            assertThat(agent.url()).startsWith("https://");
            Cli.assertRefused(Cli.run("report", agent.url()), "trustStore");
            Cli.assertRefused(Cli.run("report", URI.create(agent.url()).getAuthority()), "https://");
            assertThat(curl(agent, "--include").out())
                    .contains("200 OK", "X-Frame-Options: deny", "ttcensus_driver_up");
            assertThat(Command.of("curl", "--noproxy", "*", agent.url().replace("https", "http") + "/metrics")
                            .run()
                            .status())
                    .isNotZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            genrsa -traditional 2048         | openssl genrsa -traditional 2048                        | does not belong
            ecparam -genkey -name prime256v1 | openssl ecparam -genkey -name prime256v1                | does not belong
            genpkey -algorithm ed25519       | openssl genpkey -algorithm ed25519                      | does not belong
            genpkey -algorithm ed25519       | openssl genrsa -traditional 2048                        | certificate's kind
            genrsa 2048 | openssl rsa -in server.key -aes128 -passout pass:hunter2                     | has a passphrase
            genrsa 2048 | openssl rsa -in server.key -aes128 -passout pass:hunter2 -traditional        | has a passphrase
            genrsa 2048 | sed 5d server.key                                                            | not a private key
            genrsa 2048 | sed 5s/./?/ server.key                                                       | not a private key
            genrsa 2048 | cat server.crt                                                               | not a private key
            genrsa 2048 | true                                                                         | not a private key
            """)
    void aKeyThatCannotServeItsCertificateIsRefusedAtOnce(String keyCommand, String wrongKey, String cause)
            throws IOException {
        certify("server", keyCommand);
        Command.of("bash", "-c", wrongKey + " >wrong.key").in(folder).run().succeeded();
        Path file = Files.writeString(folder.resolve("web.yml"), TLS.replace("server.key", "wrong.key"));

        assertThatThrownBy(() -> new AccessControl(Optional.of(file)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"server.crt server.key", "server.key server.crt"})
    void oneFileMayHoldBothTheCertificateAndTheKey(String parts) throws IOException {
        certify("server", "ecparam -genkey -name prime256v1");
        Command.of("bash", "-c", "cat " + parts + " >both.pem").in(folder).run().succeeded();

        try (Agent agent = start(TLS.replaceAll("server\\.(crt|key)", "both.pem"))) {
            assertThat(curl(agent).succeeded().out()).contains("ttcensus_driver_up");
        }
    }

    @Test
    void onlyAClientWithACertificateOfTheNamedAuthorityAndANewEnoughVersionIsServed() throws IOException {
        List.of("server", "client", "stranger").forEach(this::certify);
        try (Agent agent = start(
                TLS
                        + "  client_auth_type: RequireAndVerifyClientCert\n  client_ca_file: client.crt\n  min_version: TLS13\n")) {
            curl(agent, "--cert", "client.crt", "--key", "client.key").succeeded();
            assertThat(curl(agent).status()).isNotZero();
            assertThat(curl(agent, "--cert", "stranger.crt", "--key", "stranger.key")
                            .status())
                    .isNotZero();
            assertThat(curl(agent, "--cert", "client.crt", "--key", "client.key", "--tls-max", "1.2")
                            .status())
                    .isNotZero();
        }
    }

    @Test
    void everyPageWantsTheRightUserAndPassword() throws IOException {
        try (Agent agent = start(USERS)) {
            curl(agent, "--user", "prometheus:secret").succeeded();
            curl(agent, "--user", "prometheus:secret").succeeded();
            assertThat(List.of("prometheus:wrong", "nobody:secret", "prometheus:", "prometheus:" + "x".repeat(200)))
                    .allSatisfy(user ->
                            assertThat(curl(agent, "--user", user).err()).contains("401"));
            assertThat(curl(agent, "--header", "Authorization: Basic !!!").err())
                    .contains("401");
            assertThat(List.of("/", "/api/v1/census", "/-/healthy", "/nope"))
                    .allSatisfy(path -> assertThat(
                                    Scrape.get(agent.url() + path).headers().firstValue("www-authenticate"))
                            .isPresent());

            Cli.assertRefused(Cli.run("report", agent.url()), "TTCENSUS_BASIC_AUTH");
            Cli.runIn(Map.of("TTCENSUS_BASIC_AUTH", "prometheus:secret"), false, "report", agent.url())
                    .succeeded();
        }
    }

    @Test
    void aRenewedCertificateAndANewUserArePickedUp() throws IOException {
        certify("server");
        try (Agent agent = start(TLS + USERS)) {
            curl(agent, "--user", "prometheus:secret").succeeded();
            certify("server");
            Files.writeString(folder.resolve("web.yml"), TLS + USERS.replace("prometheus", "grafana"));

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> curl(agent, "--user", "grafana:secret").status() == 0);
            assertThat(curl(agent, "--user", "prometheus:secret").err()).contains("401");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "basic_auth_users: [", "basic_auth_user:\n  a: b\n"})
    void aFileThatIsEmptiedOrBrokenKeepsThePasswordsInForce(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("web.yml"), USERS);
        try (AccessControl door = new AccessControl(Optional.of(file))) {
            Files.writeString(file, text);
            door.refresh();

            assertThat(door.admits("", false).join()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rate_limit:~  burst: 1                                  | rate_limit is not supported
            TLS  client_allowed_sans: [a]                           | tls_server_config.client_allowed_sans is not supported
            TLS  client_auth_type: RequireAnyClientCert             | RequireAndVerifyClientCert
            TLS  client_auth_type: RequireAndVerifyClientCert       | client_ca_file is missing
            TLS  client_ca_file: server.crt                         | no client would be checked
            TLS  min_version: TLS10                                 | TLS12 or TLS13
            TLS  cipher_suites: [TLS_NONSENSE]                      | TLS_NONSENSE
            TLS  key: inline                                        | both key and key_file
            tls_server_config:~  cert_file: server.crt~  key_file: other.key  | does not belong to the certificate
            tls_server_config:~  cert_file: absent.crt~  key_file: other.key  | absent.crt (no such file
            tls_server_config:~  cert_file: server.crt              | key_file is missing
            http_server_config:~  http2: true                       | HTTP/2 is not supported
            http_server_config:~  headers: {Server: x}              | headers.Server is not supported
            basic_auth_users:~  alice: hunter2                      | alice is not a bcrypt hash
            basic_auth_users: {a: hunter2~                          | not valid YAML
            """)
    void whatIsNotSupportedOrNotRightIsAnErrorThatShowsNoSecret(String yaml, String cause) throws IOException {
        List.of("server", "other").forEach(this::certify);
        Path file = Files.writeString(
                folder.resolve("web.yml"), yaml.replace('~', '\n').replaceFirst("^TLS", TLS));

        assertThatThrownBy(() -> new AccessControl(Optional.of(file)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
        JsonNode diagnosis = Cli.parse(Cli.run(
                        "doctor",
                        "--format=json",
                        "--listen=127.0.0.1:0",
                        "--dir",
                        folder,
                        "--root",
                        folder,
                        "--web.config.file",
                        file)
                .out());
        assertThat(diagnosis.toString()).contains(cause, "the agent will not start");
    }

    private Agent start(String yaml) throws IOException {
        return Agents.start(Agents.options(
                folder.resolve("segments"),
                folder,
                20_000,
                Optional.of(Files.writeString(folder.resolve("web.yml"), yaml))));
    }

    private void certify(String name) {
        certify(name, "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256");
    }

    private void certify(String name, String keyCommand) {
        String script = "openssl " + keyCommand
                + " >$0.key && openssl req -x509 -key $0.key -subj /CN=$0 -addext subjectAltName=IP:127.0.0.1 -out $0.crt";
        Command.of("bash", "-c", script, name).in(folder).run().succeeded();
    }

    private Command.Result curl(Agent agent, String... options) {
        List<String> trust = agent.url().startsWith("https") ? List.of("--cacert", "server.crt") : List.of();
        return Command.of(
                        "curl",
                        "--silent",
                        "--show-error",
                        "--fail",
                        "--noproxy",
                        "*",
                        trust,
                        List.of(options),
                        agent.url() + "/metrics")
                .in(folder)
                .run();
    }

    @Test
    void aHealthChecksPasswordWaitsBehindNoOtherAndAFullQueueIsNotCalledAWrongPassword() throws IOException {
        // This user's hash is 256 times as slow to check.
        Path file =
                Files.writeString(folder.resolve("web.yml"), USERS + "  slow: " + HASH.replace("$04$", "$12$") + "\n");
        try (AccessControl door = new AccessControl(Optional.of(file))) {
            List<CompletableFuture<Boolean>> others = Stream.generate(() -> door.admits("Basic c2xvdzp4", false))
                    .limit(300)
                    .toList();

            assertThat(door.admits("Basic cHJvbWV0aGV1czpzZWNyZXQ=", true).join())
                    .isTrue();

            assertThat(others.get(200)).isNotDone();
            assertThat(others.getLast().exceptionNow()).isInstanceOf(RejectedExecutionException.class);
        }
    }
}
