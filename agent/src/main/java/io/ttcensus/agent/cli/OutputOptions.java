package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.view.ReportFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a report goes, and in what form. */
final class OutputOptions {
    private static final int DEFAULT_ROWS = 20;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table, json, csv, markdown, html, folded or trace (for Perfetto). Default: table, or with --output the format of its extension, or else json")
    private @Nullable ReportFormat format;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write the report to this file, atomically. A JSON report is a baseline for diff.")
    private @Nullable Path file;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "How many lines a table's lists show; 0 is all. Default: " + DEFAULT_ROWS)
    private @Nullable Integer rows;

    /** Fails now if the report could not be written later. */
    void check() {
        Converters.require(rows == null || rows >= 0, "--rows", "0 or more");
        file().checkWritable();
    }

    OutputFile file() {
        return new OutputFile(Optional.ofNullable(file));
    }

    void checkDoesNotOverwrite(List<String> command) {
        command.forEach(word -> file().checkIsNot(Path.of(word), "a file that the command names"));
    }

    /**
     * An existing file is not replaced by an empty report, or by the report of a program that failed or hung. If the file cannot be
     * written after all, the report goes to stdout, so that a long run is not lost.
     *
     * @return false if the file was left as it was
     */
    boolean deliver(Report report, Console console) {
        Console.Text text = out -> format().write(report, maxRows(DEFAULT_ROWS), out);
        format().asides(report).forEach(console::say);
        if (file == null) {
            console.print(text);
            return true;
        }
        boolean hasEarlier = AtomicFile.wouldReplace(file);
        if (hasEarlier && report.isEmpty()) {
            console.say(file + " is left as it was, since the new report is empty");
            return false;
        }
        Path target = hasEarlier && report.isOfFailedRun() ? failedRunFile(file) : file;
        try {
            OutputFile.save(target, text);
        } catch (IOException e) {
            console.print(text);
            throw file().cannotWrite(e);
        }
        if (!target.equals(file)) {
            console.say(file + " is left as it was, since the program "
                    + (report.hangs().isEmpty() ? "failed" : "hung") + ". The new report is in " + target);
        }
        return target.equals(file);
    }

    /** Streams the ops as they are read. */
    void deliverOps(Report report, OpLine.Pass ops, Console console) {
        file().write(out -> format().writeOps(report, ops, maxRows(0), out), console);
    }

    /** For base.json it is base.failed.json. */
    private static Path failedRunFile(Path file) {
        return file.resolveSibling(
                String.valueOf(file.getFileName()).replaceFirst("((\\.trace)?\\.\\w+)?$", ".failed$0"));
    }

    ReportFormat format() {
        return Objects.requireNonNullElse(format, file == null ? ReportFormat.TABLE : ReportFormat.of(file));
    }

    private int maxRows(int byDefault) {
        int max = Objects.requireNonNullElse(rows, byDefault);
        return max == 0 ? Integer.MAX_VALUE : max;
    }
}
