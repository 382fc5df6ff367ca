package io.ttcensus.agent.cli;

import io.ttcensus.agent.report.HistoryJson;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.agent.view.text.HistoryView;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "history",
        description = "Lists the jobs and hours that an agent has kept, newest first.",
        footer = {
            "",
            "Examples: ttcensus history --since 12h --workload llama",
            "          ttcensus report http://127.0.0.1:10400/api/v1/history/42"
        })
final class HistoryCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "AGENT", description = "The agent's URL. Default: the local agent")
    private @Nullable String agent;

    @Option(names = "--workload", paramLabel = "NAME", description = "List only this workload's entries.")
    private @Nullable String workload;

    @Mixin
    private PeriodOptions period;

    @Mixin
    private FormatOption format;

    @Override
    public Integer call() {
        String url = AgentClient.historyOf(agent == null ? console.localAgent() : agent);
        HistoryJson history =
                AgentClient.fetchHistory(url + period.query(Optional.ofNullable(workload)), console.credentials());
        console.print(out -> format.chosen.write(new HistoryView(history, url), out));
        return 0;
    }
}
