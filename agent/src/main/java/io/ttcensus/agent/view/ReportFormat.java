package io.ttcensus.agent.view;

import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.Timelines;
import io.ttcensus.agent.view.page.WebPage;
import io.ttcensus.agent.view.text.FoldedStacks;
import io.ttcensus.agent.view.text.Markdown;
import io.ttcensus.agent.view.text.OpBlocks;
import io.ttcensus.agent.view.text.OpsCsv;
import io.ttcensus.agent.view.text.PlainText;
import io.ttcensus.agent.view.text.ReportBlocks;
import io.ttcensus.agent.view.text.RowsCsv;
import io.ttcensus.agent.view.trace.TraceEvents;
import io.ttcensus.census.answers.Notices;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The formats that a report can be written in. */
public enum ReportFormat {
    TABLE(".txt"),
    TRACE(".trace.json"),
    JSON(".json"),
    CSV(".csv"),
    MARKDOWN(".md"),
    HTML(".html"),
    FOLDED(".folded");

    /** The list of ops is read for its tensor shapes, so its lines are wide enough to show them whole. */
    private static final int OPS_WIDTH = 400;

    private final String extension;

    ReportFormat(String extension) {
        this.extension = extension;
    }

    /** The format for a file's extension. The default is JSON, which can be read back. */
    public static ReportFormat of(Path file) {
        return Arrays.stream(values())
                .filter(format -> file.toString().toLowerCase(Locale.ROOT).endsWith(format.extension))
                .findFirst()
                .orElse(JSON);
    }

    /** {@code maxRows} limits the lists of a table or of Markdown. The other formats are always complete. */
    public void write(Report report, int maxRows, Writer out) throws IOException {
        switch (this) {
            case TABLE -> out.write(PlainText.of(ReportBlocks.of(report, maxRows)));
            case MARKDOWN -> out.write(Markdown.of(ReportBlocks.of(report, maxRows)));
            case JSON -> ReportJson.write(report, Timelines.ALL, true, out);
            case HTML -> WebPage.write(report, out);
            case TRACE -> TraceEvents.write(report, out);
            case CSV -> RowsCsv.write(report, out);
            case FOLDED -> out.write(FoldedStacks.of(report));
        }
    }

    public boolean hasTimelines() {
        return this == JSON || this == HTML || this == TRACE;
    }

    public boolean canListOps() {
        return this != HTML && this != FOLDED && this != TRACE;
    }

    /** Writes a profile's ops in order. The format must be one for which {@link #canListOps} is true. */
    public void writeOps(Report report, OpLine.Pass ops, int maxRows, PrintWriter out) throws IOException {
        switch (this) {
            case TABLE -> OpBlocks.write(report, ops, maxRows, blocks -> out.println(PlainText.of(blocks, OPS_WIDTH)));
            case MARKDOWN -> OpBlocks.write(report, ops, maxRows, blocks -> out.println(Markdown.of(blocks)));
            case CSV -> OpsCsv.write(ops, out);
            case JSON -> ReportJson.write(report, ops, out);
            case HTML, FOLDED, TRACE -> throw new IllegalStateException(this + " has no list of ops");
        }
    }

    /** Each workload's dropped, invalid and re-arm counts, for a format that cannot hold them. */
    public List<String> asides(Report report) {
        return this == FOLDED
                ? report.census().workloads().stream()
                        .map(workload -> workload.name() + ": " + Notices.losses(workload))
                        .toList()
                : List.of();
    }
}
