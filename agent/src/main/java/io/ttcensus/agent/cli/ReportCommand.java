package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.Sources;
import io.ttcensus.agent.source.profile.Split;
import io.ttcensus.agent.source.remote.AgentClient;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Says where the time goes and what to fix, for a profile, a saved report or an agent.",
        footer = {
            "",
            "Examples: ttcensus report ops_perf_results.csv --split dtype,fidelity",
            "          ttcensus report http://127.0.0.1:10400 --output base.json",
            "          ttcensus report --since 2026-01-31T22:00 --until 2026-02-01T06:00"
        })
final class ReportCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SOURCE",
            description = "A profile (.csv, .csv.gz or its folder), a JSON report or a URL. Default: the local agent")
    private @Nullable String source;

    @Mixin
    private OutputOptions output;

    @Option(
            names = "--split",
            split = ",",
            paramLabel = "COLUMN",
            description = "Also fit a profile's ops separately by dtype, fidelity, memory or cores.")
    private List<Split> splits = new ArrayList<>();

    @Option(
            names = "--ops",
            description = "List all of a profile's ops in order, with their shapes, cores, use of the limits and gaps.")
    private boolean ops;

    @Option(
            names = "--recent",
            description = "Report an agent's recent window (its --fit-window) instead of its totals.")
    private boolean recent;

    @Option(
            names = "--times-from",
            paramLabel = "PROFILE",
            description =
                    "Take the times of untimed ops from a profile of the same model. The figures are marked as modelled.")
    private @Nullable String timesFrom;

    @Mixin
    private LayerOptions layers;

    @Mixin
    private PeriodOptions period;

    @Mixin
    private SourceOptions options;

    @Override
    public Integer call() {
        String given = source == null ? console.localAgent() : source;
        String chosen =
                period.isGiven() ? AgentClient.historyOf(given) + "/period" + period.query(options.workload()) : given;
        output.check();
        output.file().checkIsNotSource(chosen, "the source");
        if (timesFrom != null) {
            output.file().checkIsNotSource(timesFrom, "the profile of --times-from");
        }
        Converters.require(!ops || output.format().canListOps(), "--format", "table, markdown, csv or json with --ops");
        Sources.Loaded loaded = options.load(
                chosen,
                splits.stream().distinct().toList(),
                layers.toLayerOps(),
                new AgentClient.Query(recent, output.format().hasTimelines()),
                console);
        if (ops) {
            output.deliverOps(
                    loaded.report(),
                    loaded.ops()
                            .orElseThrow(() -> new BadInputException("--ops reads a profile twice, and " + chosen
                                    + " is a pipe, a saved report or an agent: pass the profile's file")),
                    console);
            return 0;
        }
        Report report = timesFrom == null
                ? loaded.report()
                : loaded.report().withTimesOf(options.loadWhole(timesFrom, console));
        return output.deliver(report, console) || !report.isEmpty() ? 0 : Main.BAD_INPUT;
    }
}
