package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.AtomicFile;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.view.ReportFormat;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a report goes, and in what form. */
final class OutputOptions {
    private static final int DEFAULT_ROWS = 20;
    private static final int BUFFER_BYTES = 1 << 20;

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
        if (file != null) {
            try {
                AtomicFile.checkWritable(file);
            } catch (IOException e) {
                throw cannotWrite(e);
            }
        }
    }

    /** Refuses an --output that is the same file as {@code input}. {@code what} describes it, such as "the source". */
    void checkDoesNotOverwrite(Path input, String what) {
        try {
            if (file != null && Files.isRegularFile(file) && Files.exists(input) && Files.isSameFile(file, input)) {
                throw new BadInputException("--output would overwrite " + what + ", " + input + ": name another file");
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    void checkDoesNotOverwrite(List<String> command) {
        command.forEach(word -> checkDoesNotOverwrite(Path.of(word), "a file that the command names"));
    }

    /**
     * An existing file is not replaced by an empty report, or by the report of a program that failed. If the file cannot be
     * written after all, the report goes to stdout, so that a long run is not lost.
     *
     * @return false if the report was empty, and so was not written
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
        Path target = hasEarlier && report.origin().hasFailed() ? failedRunFile(file) : file;
        try {
            save(target, text);
        } catch (IOException e) {
            console.print(text);
            throw cannotWrite(e);
        }
        if (!target.equals(file)) {
            console.say(file + " is left as it was, since the program failed. The new report is in " + target);
        }
        return true;
    }

    /** Streams the ops as they are read. */
    void deliverOps(Report report, OpLine.Pass ops, Console console) {
        Console.Text text = out -> format().writeOps(report, ops, maxRows(0), out);
        if (file == null) {
            console.print(text);
            return;
        }
        try {
            save(file, text);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** For base.json it is base.failed.json. */
    private static Path failedRunFile(Path file) {
        return file.resolveSibling(
                String.valueOf(file.getFileName()).replaceFirst("((\\.trace)?\\.\\w+)?$", ".failed$0"));
    }

    private static void save(Path target, Console.Text text) throws IOException {
        AtomicFile.save(target, channel -> {
            PrintWriter out = new PrintWriter(
                    new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES),
                    false,
                    StandardCharsets.UTF_8);
            text.writeTo(out);
            if (out.checkError()) {
                throw new IOException("a write failed, as on a full disk");
            }
        });
    }

    ReportFormat format() {
        return Objects.requireNonNullElse(format, file == null ? ReportFormat.TABLE : ReportFormat.of(file));
    }

    private int maxRows(int byDefault) {
        int max = Objects.requireNonNullElse(rows, byDefault);
        return max == 0 ? Integer.MAX_VALUE : max;
    }

    private BadInputException cannotWrite(IOException cause) {
        return BadInputException.cannot("write " + file, cause, "choose another --output");
    }
}
