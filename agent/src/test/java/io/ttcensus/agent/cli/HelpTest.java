package io.ttcensus.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelpTest {
    @Test
    void everyCommandHasHelpWithAnExampleWithinAHundredColumns() {
        List<String> commands = Cli.run("--help")
                .succeeded()
                .out()
                .lines()
                .dropWhile(line -> !line.equals("Commands:"))
                .filter(line -> line.matches(" {2}[a-z].*"))
                .map(line -> line.strip().split(" ")[0])
                .toList();

        assertThat(commands).hasSizeGreaterThan(10).allSatisfy(command -> {
            String help = Cli.run(command, "--help").succeeded().out();
            assertThat(help).contains("Example");
            assertThat(help.lines()).allMatch(line -> line.length() <= 100);
        });
    }

    @Test
    void bashCompletesACommandAndItsOptions(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(
                folder.resolve("completion.bash"),
                Cli.run("completion").succeeded().out());
        String complete =
                "source \"$0\"; COMP_WORDS=(ttcensus \"$@\"); COMP_CWORD=$#; COMP_LINE=${COMP_WORDS[*]}; _complete_ttcensus; echo \"${COMPREPLY[@]}\"";

        assertThat(Command.of("bash", "-c", complete, script, "lad").run().out())
                .isEqualTo("ladder\n");
        assertThat(Command.of("bash", "-c", complete, script, "serve", "--max")
                        .run()
                        .out())
                .isEqualTo("--max-series\n");
    }
}
