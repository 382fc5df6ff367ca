package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.agent.view.top.Choices;
import io.ttcensus.agent.view.top.Sort;
import io.ttcensus.agent.view.top.Top;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = "Shows an agent's census live in the terminal, or prints it once when piped.",
        footer = {
            "",
            "Keys: q quit, s sort, r reverse, / filter, w next workload, t recent or totals, arrows scroll.",
            "",
            "Example: ttcensus top tt-host-3:10400 --sort replays"
        })
final class TopCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "AGENT", description = "Its URL or HOST:PORT. Default: the local agent")
    private @Nullable String agent;

    @Option(
            names = "--sort",
            paramLabel = "ORDER",
            description = "The rows' order: time (the default), mean, ops, replays or name.")
    private Sort sort = Sort.TIME;

    @Option(
            names = "--filter",
            paramLabel = "TEXT",
            description = "Only the rows whose family/function/tiles contains this, in any letter case.")
    private String filter = "";

    @Option(names = "--recent", description = "Start with the agent's recent window, not its totals.")
    private boolean recent;

    @Override
    public Integer call() {
        String address = agent == null ? console.localAgent() : agent;
        String url = AgentClient.urlOf(address)
                .orElseThrow(
                        () -> new BadInputException(
                                address
                                        + " is not an agent's address: write HOST:PORT or a URL, or use \"ttcensus report\" for a file"));
        Choices choices = new Choices(sort, filter, recent);
        Top top = new Top(
                url,
                () -> AgentClient.fetch(
                        url, console.credentials(), new AgentClient.Query(choices.wantsRecent(), false)),
                choices);
        if (!console.isTerminal().test(0)
                || !console.isTerminal().test(1)
                || console.variable("TERM").orElse("dumb").equals("dumb")) {
            console.print(top.once());
            return 0;
        }
        try {
            top.show(console.variable("NO_COLOR").isEmpty());
        } catch (IOException e) {
            throw BadInputException.cannot("use the terminal", e, "pipe the output through cat to print it once");
        }
        return 0;
    }
}
