package io.ttcensus.agent.view.text;

import static io.ttcensus.agent.view.text.Csv.number;
import static io.ttcensus.agent.view.text.Csv.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.view.text.Csv.Field;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Row;
import java.io.Writer;
import java.util.List;
import java.util.function.Consumer;

/** One line for each row, the costliest of each workload first. */
public final class RowsCsv {
    private record Entry(Answers answers, Row row, Fit fit, String window) {}

    private static final List<Field<Entry>> FIELDS = List.of(
            new Field<>("workload", entry -> text(entry.answers.workload().name())),
            new Field<>("clock", entry -> entry.answers.workload().clock().label()),
            new Field<>("family", entry -> text(entry.row.key().family())),
            new Field<>("function", entry -> text(entry.row.key().function())),
            new Field<>("tiles", entry -> entry.row.key().tilesText()),
            field(Column.OPS),
            field(Column.TIME),
            field(Column.MEAN),
            field(Column.DEVIATION),
            field(Column.OPS_PER_TOKEN),
            field(Column.TIME_PER_TOKEN),
            new Field<>(
                    "heat",
                    entry -> entry.answers.summary().heatOf(entry.row.key()).label()),
            field(Column.REPLAYS),
            field(Column.RECOVERY),
            field(Column.REARMS),
            field(Column.FAILED),
            new Field<>("family_verdict", entry -> entry.fit.verdict().label()),
            new Field<>("family_fixed_seconds", entry -> number(entry.fit.line().map(Fit.Line::fixedSeconds))),
            new Field<>(
                    "family_per_tile_seconds", entry -> number(entry.fit.line().map(Fit.Line::perTileSeconds))),
            new Field<>(
                    "workload_dropped",
                    entry -> number(entry.answers.workload().losses().count(Loss.Kind.DROPPED))),
            new Field<>(
                    "workload_invalid",
                    entry -> number(entry.answers.workload().losses().count(Loss.Kind.INVALID))),
            field(Column.UNTIMED),
            field(Column.FAILED_TIME),
            field(Column.WARM_UP_OPS),
            field(Column.WARM_UP_TIME),
            new Field<>("window", entry -> text(entry.window)));

    private RowsCsv() {}

    public static void write(Report report, Writer out) {
        String window = report.origin().windowSentence().orElse("");
        Consumer<Entry> csv = Csv.start(FIELDS, out);
        for (Answers answers : report.answers()) {
            for (Row row : CensusBlocks.costliestFirst(answers.counted().rows(), List::of)) {
                csv.accept(new Entry(answers, row, answers.fitOf(row.key().family()), window));
            }
        }
    }

    private static Field<Entry> field(Column column) {
        return new Field<>(column.csvName, entry -> number(column.of(entry.row.total(), entry.answers.basis())));
    }
}
