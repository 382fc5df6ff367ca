package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.agent.rig.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A JSON report as it comes back from a shell's redirection, an editor or another program. */
class SavedReportsTest {
    private static final String CLEAN = """
            {"formatVersion": 1, "workloads": [{"name": "w", "clock": "host", "families": [
              {"family": "f", "rows": [{"function": "g", "tiles": 2, "ops": 3, "seconds": 1}]}]}]}
            """;

    @TempDir
    Path folder;

    @Test
    void wholeNumbersMayHaveAPoint() throws IOException {
        assertThat(Profiles.rows(Cli.report(saved(CLEAN.replaceAll("\\d", "$0.0")))))
                .containsExactly("f/g/2 3 1000000000");
    }

    @Test
    void whatIsWrongIsNamedWithoutAdviceOnProfiles() throws IOException {
        Map<String, String> causes = Map.of(
                "loading weights\ndone\n" + CLEAN,
                "other text before its report, which starts on line 3",
                "```json\n" + CLEAN + "```\n",
                "other text before its report, which starts on line 2",
                "w (host clock)\n==============\n",
                "since it is no JSON object: save one with",
                "",
                "since it is empty: save one with",
                CLEAN.replace(": 1,", ": \"1\","),
                "formatVersion is not a whole number",
                CLEAN.replace(": 1,", ": 1.5,"),
                "formatVersion is not a whole number");
        for (Map.Entry<String, String> each : causes.entrySet()) {
            Cli.assertRefused(Cli.run("report", saved(each.getKey())), each.getValue());
        }
    }

    private Path saved(String text) throws IOException {
        return Files.writeString(folder.resolve("base.json"), text);
    }
}
