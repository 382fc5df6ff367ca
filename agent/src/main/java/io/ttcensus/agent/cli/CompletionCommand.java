package io.ttcensus.agent.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a completion script for bash and zsh.",
        footer = {"", "Example: source <(ttcensus completion)"})
final class CompletionCommand extends Subcommand {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        console.print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
        return 0;
    }
}
