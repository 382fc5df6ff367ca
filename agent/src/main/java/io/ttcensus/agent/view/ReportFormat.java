package io.ttcensus.agent.view;

import io.ttcensus.agent.report.OpLine;
import io.ttcensus.agent.report.OpsJson;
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

/** The forms that a report can be written in. */
public enum ReportFormat {
    TABLE(".txt"),
    TRACE(".trace.json"),
    JSON(".json"),
    CSV(".csv"),
    MARKDOWN(".md"),
    HTML(".html"),
    FOLDED(".folded");

    /** Shapes are what the list is read for, so only absurd names are shortened. */
    private static final int OPS_WIDTH = 400;

    private final String ending;

    ReportFormat(String ending) {
        this.ending = ending;
    }

    /** By the file's ending, and otherwise JSON, which can be read back. */
    public static ReportFormat of(Path file) {
        return Arrays.stream(values())
                .filter(format -> file.toString().toLowerCase(Locale.ROOT).endsWith(format.ending))
                .findFirst()
                .orElse(JSON);
    }

    /** {@code mostRows} limits the lists of a table or of Markdown. The others are always whole. */
    public void write(Report report, int mostRows, Writer out) throws IOException {
        switch (this) {
            case TABLE -> out.write(PlainText.of(ReportBlocks.of(report, mostRows)));
            case MARKDOWN -> out.write(Markdown.of(ReportBlocks.of(report, mostRows)));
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

    /** Writes a profile's ops in order, in a form that {@link #canListOps can}. */
    public void writeOps(Report report, OpLine.Pass ops, int mostRows, PrintWriter out) throws IOException {
        switch (this) {
            case TABLE -> OpBlocks.write(report, ops, mostRows, blocks -> out.println(PlainText.of(blocks, OPS_WIDTH)));
            case MARKDOWN -> OpBlocks.write(report, ops, mostRows, blocks -> out.println(Markdown.of(blocks)));
            case CSV -> OpsCsv.write(ops, out);
            case JSON -> OpsJson.write(report, ops, out);
            case HTML, FOLDED, TRACE -> throw new IllegalStateException(this + " has no list of ops");
        }
    }

    /** For a form that has no room for it: what was dropped, invalid and re-armed, by workload. */
    public List<String> asides(Report report) {
        return this == FOLDED
                ? report.census().workloads().stream()
                        .map(workload -> workload.name() + ": " + Notices.losses(workload))
                        .toList()
                : List.of();
    }
}
