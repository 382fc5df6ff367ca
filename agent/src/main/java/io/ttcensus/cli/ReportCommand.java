package io.ttcensus.cli;

import io.ttcensus.http.ListenAddress;
import io.ttcensus.report.Report;
import io.ttcensus.report.ReportJson;
import io.ttcensus.view.PlainText;
import io.ttcensus.view.ReportBlocks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description = "Prints the census of a profile, a saved JSON report or a running agent.",
        footer = {
            "",
            "Examples: ttcensus report ops_perf_results.csv",
            "          ttcensus report http://127.0.0.1:10400 --format json"
        })
final class ReportCommand implements Runnable {
    private final Console console;

    @Parameters(
            arity = "0..1",
            paramLabel = "SOURCE",
            description = "A profile (.csv, .csv.gz or its folder), a JSON report or a URL. Default: the local agent")
    private @Nullable String source;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default) or json.")
    private Format format = Format.TABLE;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "How many of the costliest rows a table shows; 0 is all. Default: ${DEFAULT-VALUE}")
    private int rows = 20;

    @Mixin
    private SourceOptions options;

    enum Format {
        TABLE,
        JSON
    }

    ReportCommand(Console console) {
        this.console = console;
    }

    @Override
    public void run() {
        Converters.require(rows >= 0, "--rows", "0 or more");
        Report report = options.load(
                source == null ? console.variable("TTCENSUS_LISTEN").orElse(ListenAddress.DEFAULT) : source,
                List.of(),
                console);
        console.print(
                switch (format) {
                    case TABLE -> PlainText.of(ReportBlocks.of(report, rows == 0 ? Integer.MAX_VALUE : rows));
                    case JSON -> new String(ReportJson.write(report, true), StandardCharsets.UTF_8);
                });
    }
}
