package io.ttcensus.agent.cli;

import io.ttcensus.agent.view.text.ResultFormat;
import picocli.CommandLine.Option;

/** The format of a command whose result is not a report. */
final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), json or markdown.")
    ResultFormat chosen = ResultFormat.TABLE;
}
