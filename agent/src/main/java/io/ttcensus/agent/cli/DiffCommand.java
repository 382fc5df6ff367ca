package io.ttcensus.agent.cli;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.agent.view.page.DiffPage;
import io.ttcensus.agent.view.text.ComparisonView;
import io.ttcensus.agent.view.text.JunitXml;
import io.ttcensus.agent.view.text.ResultFormat;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.model.time.Elapsed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
            description = "What to check. With several, each row's best result is used.")
    private List<String> candidates = new ArrayList<>();

    @Option(
            names = "--threshold",
            paramLabel = "PERCENT",
            description = "How much slower a total or a mean may be. Default: ${DEFAULT-VALUE}")
    private String threshold = "10";

    @Option(
            names = "--floor",
            paramLabel = "DURATION",
            defaultValue = "1us",
            description = "A time that grows by no more than this always passes. Default: 1us")
    private Duration floor;

    @Option(
            names = "--base",
            paramLabel = "BASE",
            description = "Another baseline; may be repeated. A time within the baselines' range passes.")
    private List<String> moreBases = new ArrayList<>();

    @Option(names = "--gate", paramLabel = "WHAT", description = "What may fail: rows, total or both (the default).")
    private Gate.Scope scope = Gate.Scope.BOTH;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table, json, markdown, junit or html. Default: table, or with --output the format of its extension, or else json")
    private @Nullable Format format;

    @Option(names = "--output", paramLabel = "FILE", description = "Write the comparison to this file, atomically.")
    private @Nullable Path file;

    @Mixin
    private SourceOptions options;

    @Override
    public Integer call() {
        Gate gate = new Gate(Converters.percentage(threshold, "--threshold"), Elapsed.ofNanos(floor.toNanos()), scope);
        OutputFile output = new OutputFile(Optional.ofNullable(file));
        output.checkWritable();
        Stream.of(List.of(base), moreBases, candidates)
                .flatMap(List::stream)
                .forEach(source -> output.checkIsNotSource(source, "a source"));
        // An entry that spans the time between two periods would count on both sides, and hide a part of the change.
        AgentClient.Query query =
                AgentClient.isPeriod(base) && candidates.stream().anyMatch(AgentClient::isPeriod)
                        ? AgentClient.Query.INSIDE
                        : AgentClient.Query.TOTALS;
        Comparison comparison = Comparison.of(
                load(Stream.concat(Stream.of(base), moreBases.stream()), query),
                load(candidates.stream(), query),
                gate);
        comparison.warnings().forEach(warning -> console.say("warning: " + warning));
        ComparisonView view = new ComparisonView(comparison);
        output.write(
                out -> {
                    switch (Objects.requireNonNullElse(format, file == null ? Format.TABLE : Format.of(file))) {
                        case TABLE -> ResultFormat.TABLE.write(view, out);
                        case JSON -> ResultFormat.JSON.write(view, out);
                        case MARKDOWN -> ResultFormat.MARKDOWN.write(view, out);
                        case JUNIT -> out.write(JunitXml.of(comparison));
                        case HTML -> out.write(DiffPage.of(comparison, List.of()));
                    }
                },
                console);
        if (file != null) {
            console.say(comparison.verdict());
        }
        return comparison.passed() ? 0 : Main.CHECK_FAILED;
    }

    private List<Comparison.Side> load(Stream<String> sources, AgentClient.Query query) {
        return sources.map(source -> new Comparison.Side(
                        source,
                        options.load(source, List.of(), Optional.empty(), query, console)
                                .report()))
                .toList();
    }

    enum Format {
        TABLE(".txt"),
        JSON(".json"),
        MARKDOWN(".md"),
        JUNIT(".xml"),
        HTML(".html");

        private final String extension;

        Format(String extension) {
            this.extension = extension;
        }

        static Format of(Path file) {
            return Arrays.stream(values())
                    .filter(format -> file.toString().toLowerCase(Locale.ROOT).endsWith(format.extension))
                    .findFirst()
                    .orElse(JSON);
        }
    }
}
