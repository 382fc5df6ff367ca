package io.ttcensus.agent.cli;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.view.text.ComparisonView;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.model.time.Elapsed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Compares reports or profiles with a baseline, and exits with 1 on a regression.",
        footer = {"", "Example: ttcensus diff base.json new-1.json new-2.json --format markdown"})
final class DiffCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "BASE",
            description = "The baseline: a JSON report, a profile or an agent's URL.")
    private String base;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "NEW",
            description = "What to check. With several, each row counts by its best.")
    private List<String> news = new ArrayList<>();

    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            description = "How much slower a mean may be. Default: ${DEFAULT-VALUE}")
    private String threshold = "10";

    @Option(
            names = "--floor",
            paramLabel = "DURATION",
            defaultValue = "1us",
            description = "A mean that grows by no more than this always passes. Default: 1us")
    private Duration floor;

    @Mixin
    private FormatOption format;

    @Mixin
    private SourceOptions options;

    @Override
    public Integer call() {
        Gate gate = new Gate(Converters.percentage(threshold, "--threshold"), Elapsed.ofNanos(floor.toNanos()));
        List<Comparison.Side> sides = Stream.concat(Stream.of(base), news.stream())
                .map(source -> new Comparison.Side(
                        source, options.load(source, List.of(), console).report()))
                .toList();
        Comparison comparison = Comparison.of(sides.getFirst(), sides.subList(1, sides.size()), gate);
        comparison.warnings().forEach(warning -> console.say("warning: " + warning));
        console.print(format.chosen.write(new ComparisonView(comparison, sides)));
        return comparison.passed() ? 0 : Main.CHECK_FAILED;
    }
}
