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
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a report goes, and in what form. */
final class OutputOptions {
    private static final int USUAL_ROWS = 20;
    private static final int BUFFER_BYTES = 1 << 20;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table, json, csv, markdown, html, folded or trace (for Perfetto). Default: table, or what --output's ending says, or else json")
    private @Nullable ReportFormat format;

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write it to this file, whole or not at all. A JSON report is a baseline for diff.")
    private @Nullable Path file;

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "How many lines a table's lists show; 0 is all. Default: " + USUAL_ROWS)
    private @Nullable Integer rows;

    /** Refuses now what could not be written later. */
    void check() {
        Converters.require(rows == null || rows >= 0, "--rows", "0 or more");
        if (file != null) {
            try {
                AtomicFile.tryOut(file);
            } catch (IOException e) {
                throw cannotWrite(e);
            }
        }
    }

    void checkSpares(Path source) {
        try {
            if (file != null && Files.isRegularFile(file) && Files.exists(source) && Files.isSameFile(file, source)) {
                throw new BadInputException("--output would overwrite the source, " + source + ": name another file");
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** If the file cannot be written after all, the report goes to stdout, so that a long run is not lost. */
    void deliver(Report report, Console console) {
        String text = format().write(report, mostRows(USUAL_ROWS));
        format().asides(report).forEach(console::say);
        if (file == null) {
            console.print(text);
            return;
        }
        try {
            AtomicFile.save(file, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            console.print(text);
            throw cannotWrite(e);
        }
    }

    /** The list is written as it is read. */
    void deliverOps(Report report, OpLine.Pass ops, Console console) {
        if (file == null) {
            format().writeOps(report, ops, mostRows(0), console.out());
            console.out().flush();
            return;
        }
        try {
            AtomicFile.save(file, channel -> {
                PrintWriter out = new PrintWriter(
                        new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES),
                        false,
                        StandardCharsets.UTF_8);
                format().writeOps(report, ops, mostRows(0), out);
                if (out.checkError()) {
                    throw new IOException("a write failed, as on a full disk");
                }
            });
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    ReportFormat format() {
        return Objects.requireNonNullElse(format, file == null ? ReportFormat.TABLE : ReportFormat.of(file));
    }

    private int mostRows(int usual) {
        int most = Objects.requireNonNullElse(rows, usual);
        return most == 0 ? Integer.MAX_VALUE : most;
    }

    private BadInputException cannotWrite(IOException cause) {
        return BadInputException.cannot("write " + file, cause, "choose another --output");
    }
}
