package io.ttcensus.agent.view.text;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line for each row, the costliest of each workload first. */
public final class RowsCsv {
    private static final List<String> HEADER = List.of(
            "workload",
            "clock",
            "family",
            "function",
            "tiles",
            "ops",
            "seconds",
            "mean_seconds",
            "deviation_seconds",
            "ops_per_token",
            "seconds_per_token",
            "heat",
            "recovered_ops",
            "recovered_seconds",
            "rearms",
            "failed_ops",
            "family_verdict",
            "family_fixed_seconds",
            "family_per_tile_seconds",
            "workload_dropped",
            "workload_invalid");

    /** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?is)\\s*([=+@＝＋－＠'(#$.\\d].*|-.+|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/ ]?\\d+)");

    private RowsCsv() {}

    public static String of(Report report) {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            csv.writeRecord(HEADER);
            for (Workload workload : report.census().workloads()) {
                Answers answers = Answers.of(workload);
                Map<String, Fit> fits =
                        answers.families().stream().collect(Collectors.toMap(Family::name, Family::fit));
                CensusBlocks.costliestFirst(answers.rows(), Row::total)
                        .forEach(row -> csv.writeRecord(cells(
                                answers,
                                row,
                                Objects.requireNonNull(fits.get(row.key().family())))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static List<String> cells(Answers answers, Row row, Fit fit) {
        Tally tally = row.total();
        Losses losses = answers.workload().losses();
        return Stream.<Object>of(
                        text(answers.workload().name()),
                        answers.workload().clock().label(),
                        text(row.key().family()),
                        text(row.key().function()),
                        row.key().tiles(),
                        tally.ops(),
                        number(tally.time().seconds()),
                        tally.ops() == 0 ? "" : number(tally.meanSeconds()),
                        number(tally.deviationSeconds()),
                        number(answers.pace().perToken((double) tally.ops())),
                        number(answers.pace().perToken(tally.time())),
                        answers.summary().heatOf(row.key()).label(),
                        tally.recoveredOps(),
                        number(tally.recoveredTime().seconds()),
                        tally.rearms(),
                        tally.failedOps(),
                        fit.verdict().label(),
                        fit instanceof Fit.Line line ? number(line.fixedSeconds()) : "",
                        fit instanceof Fit.Line line ? number(line.perTileSeconds()) : "",
                        losses.count(Loss.Kind.DROPPED),
                        losses.count(Loss.Kind.INVALID))
                .map(String::valueOf)
                .toList();
    }

    /** A spreadsheet set to semicolons starts a new cell at each one, whatever the quotes. */
    private static String text(String name) {
        return Arrays.stream(Names.printable(name).split(";", -1))
                .map(part -> NOT_TEXT.matcher(part).matches() ? "'" + part : part)
                .collect(Collectors.joining(";"));
    }

    private static String number(OptionalDouble value) {
        return value.isPresent() ? number(value.getAsDouble()) : "";
    }

    private static String number(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }
}
