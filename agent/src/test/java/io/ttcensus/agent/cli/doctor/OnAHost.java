package io.ttcensus.agent.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** An empty host under a temporary root, which a test furnishes and then asks the doctor about. */
abstract class OnAHost {
    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path root;

    Path segments;

    @BeforeEach
    void keepToTheTemporaryRoot() {
        segments = root.resolve("dev/shm/ttcensus");
        environment.put("TTCENSUS_ROOT", root.toString());
        environment.put("TTCENSUS_DIR", segments.toString());
        environment.put("TTCENSUS_LISTEN", "127.0.0.1:0");
    }

    void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    /** Each as "status: detail -> remedy". Every run is held to the rules for remedies and the exit status. */
    List<String> findings(String check) {
        Command.Result result = Cli.runIn(environment, false, "doctor", "--format", "json");
        assertThat(result.err()).isEmpty();
        List<JsonNode> all =
                Cli.parse(result.out()).path("findings").valueStream().toList();
        assertThat(all).allMatch(each -> each.has("remedy") != status(each).equals("ok"));
        assertThat(result.status())
                .isEqualTo(all.stream().anyMatch(each -> status(each).equals("failure")) ? 1 : 0);
        return all.stream()
                .filter(each -> each.path("check").asString().equals(check))
                .map(each -> status(each) + ": " + each.path("detail").asString() + " -> "
                        + each.path("remedy").asString(""))
                .toList();
    }

    void assertFinds(String check, String status, String... words) {
        assertThat(findings(check))
                .singleElement()
                .asString()
                .startsWith(status + ":")
                .contains(words);
    }

    private static String status(JsonNode finding) {
        return finding.path("status").asString();
    }
}
