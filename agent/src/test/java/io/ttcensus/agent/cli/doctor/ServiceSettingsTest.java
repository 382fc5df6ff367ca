package io.ttcensus.agent.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.io.EnvironmentFile;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceSettingsTest extends OnAHost {
    private Command.Result run(Object... arguments) {
        return Cli.runBeside(root.resolve("default"), environment, arguments);
    }

    @Test
    void commandsFindTheServiceUnlessTheirOwnEnvironmentNamesAnother() throws IOException {
        Script.PLAIN.run(segments, "key 0 gdn conv 256\nrecord 1e-3 4\n", "TTCENSUS_WORKLOAD=planted");
        try (Agent agent = Agents.start(segments, root)) {
            String address = URI.create(agent.url()).getAuthority();
            write(
                    "default",
                    "#TTCENSUS_LISTEN=:1\r\nTTCENSUS_LISTEN=\"" + address + "\"\r\nTTCENSUS_STATE_DIR=" + root);
            assertThat(run("doctor").succeeded().out()).contains("127.0.0.1:0 is free");

            environment.put("TTCENSUS_LISTEN", "");
            assertThat(run("doctor").succeeded().out().replaceAll("\\s+", " "))
                    .contains("An agent is serving on " + address, "The settings are the service's");
            assertThat(run("report").succeeded().out()).contains("planted");
            assertThat(run("history").succeeded().out()).contains("planted");
        }
    }

    @Test
    void theDoctorNamesASettingThatWouldStopTheService() throws IOException {
        write("default", "TTCENSUS_FIT_WINDOW=soon");
        Cli.assertRefused(run("doctor"), "soon", "from TTCENSUS_FIT_WINDOW");

        write("default", "OTEL_EXPORTER_OTLP_ENDPOINT=collector\nTTCENSUS_STATE_DIR=" + root);
        assertThat(run("doctor"))
                .matches(result -> result.status() == 1 && result.out().contains("OTLP_ENDPOINT"));
    }

    @Test
    void whatAnotherUserCannotUseIsNoFailure() {
        Finding denied = Finding.failure("cannot read the key", "fix it");

        assertThat(new Service(root, "ttcensus").ofFile(denied)).isEqualTo(denied);
        assertThat(new Service(root, "alice").ofState(root, denied).remedy().orElseThrow())
                .contains("sudo -u ttcensus");
    }

    /** The long tests hold the same file against a real systemd. */
    @Test
    void theFileIsReadAsSystemdReadsIt() throws IOException {
        Path file = TestData.project("agent/src/test/resources/service.env");

        assertThat(EnvironmentFile.parse(Files.readString(file)))
                .isEqualTo(Map.of(
                        "X_SPACED", "a b",
                        "X_HASH", "a # b",
                        "X_SINGLE", "a\\b\nX_INSIDE=1",
                        "X_DOUBLE", " \"$HOME\" \\d",
                        "X_JOINED", "ab c",
                        "X_PARTS", "abc'd'",
                        "X_TWICE", "2",
                        "X_EMPTY", ""));
    }
}
