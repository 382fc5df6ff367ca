package io.ttcensus.agent.view.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Column;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One line for each row, the costliest of each workload first. */
public final class RowsCsv {
    private record Entry(Answers answers, Row row, Fit fit) {}

    private record Field(String name, Function<Entry, String> cell) {}

    private static final List<Field> FIELDS = List.of(
            new Field("workload", entry -> text(entry.answers.workload().name())),
            new Field("clock", entry -> entry.answers.workload().clock().label()),
            new Field("family", entry -> text(entry.row.key().family())),
            new Field("function", entry -> text(entry.row.key().function())),
            new Field("tiles", entry -> number(entry.row.key().tiles())),
            field(Column.OPS),
            field(Column.TIME),
            field(Column.MEAN),
            field(Column.DEVIATION),
            field(Column.OPS_PER_TOKEN),
            field(Column.TIME_PER_TOKEN),
            new Field(
                    "heat",
                    entry -> entry.answers.summary().heatOf(entry.row.key()).label()),
            field(Column.REPLAYS),
            field(Column.RECOVERY),
            field(Column.REARMS),
            field(Column.FAILED),
            new Field("family_verdict", entry -> entry.fit.verdict().label()),
            new Field("family_fixed_seconds", entry -> number(entry.fit.line().map(Fit.Line::fixedSeconds))),
            new Field(
                    "family_per_tile_seconds", entry -> number(entry.fit.line().map(Fit.Line::perTileSeconds))),
            new Field(
                    "workload_dropped",
                    entry -> number(entry.answers.workload().losses().count(Loss.Kind.DROPPED))),
            new Field(
                    "workload_invalid",
                    entry -> number(entry.answers.workload().losses().count(Loss.Kind.INVALID))));

    /** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?is)\\s*([=+@＝＋－＠'(#$.\\d].*|-.+|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\\d+)");

    private RowsCsv() {}

    public static String of(Report report) {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            csv.writeRecord(FIELDS.stream().map(Field::name).toList());
            for (Answers answers : report.answers()) {
                for (Row row : CensusBlocks.costliestFirst(answers.rows(), Row::total)) {
                    Entry entry =
                            new Entry(answers, row, answers.fitOf(row.key().family()));
                    csv.writeRecord(FIELDS.stream()
                            .map(field -> field.cell.apply(entry))
                            .toList());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Field field(Column column) {
        return new Field(column.csvName, entry -> number(column.of(entry.row.total(), entry.answers.basis())));
    }

    /** A spreadsheet set to semicolons starts a new cell at each one, whatever the quotes. */
    private static String text(String name) {
        return Arrays.stream(Names.printable(name).split(";", -1))
                .map(part -> NOT_TEXT.matcher(part).matches() ? "'" + part : part)
                .collect(Collectors.joining(";"));
    }

    private static String number(Optional<? extends Number> value) {
        return value.map(RowsCsv::number).orElse("");
    }

    private static String number(Number value) {
        return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
    }
}
