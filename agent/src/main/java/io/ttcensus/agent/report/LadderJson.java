package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.compare.LadderAnswer;
import io.ttcensus.census.compare.LadderPrice;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A ladder's fields of a workload, which any other report lacks. They are read back as they are, since the runs are gone. */
public record LadderJson(
        Optional<Long> rearms,
        Optional<List<OfRow>> rows,
        Optional<List<LadderAnswer.FamilyPrice>> familyPrices,
        Optional<LadderPrice> price,
        Optional<List<String>> ladderSentences) {
    static final LadderJson NONE =
            new LadderJson(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public record OfRow(
            @JsonUnwrapped Key key,
            Verdict verdict,
            Optional<LadderRow.NoPrice> noPrice,
            Optional<Double> roundTripSeconds,
            Optional<Double> perCopySeconds,
            Optional<Double> worstError,
            Optional<Double> roundTripStandardError,
            Optional<Double> perCopyStandardError,
            List<Depth> depths) {
        static OfRow of(LadderRow row) {
            Optional<Fit.Line> line = row.fit().line();
            Optional<Fit.StandardErrors> errors = line.flatMap(Fit.Line::standardErrors);
            return new OfRow(
                    row.key(),
                    row.fit().verdict(),
                    row.noPrice(),
                    line.map(Fit.Line::fixedSeconds),
                    line.map(Fit.Line::perTileSeconds),
                    line.map(Fit.Line::worstError).filter(Double::isFinite),
                    errors.map(Fit.StandardErrors::fixedSeconds),
                    errors.map(Fit.StandardErrors::perTileSeconds),
                    row.depths().entrySet().stream()
                            .map(depth -> new Depth(
                                    depth.getKey(),
                                    depth.getValue().ops(),
                                    depth.getValue().meanSeconds()))
                            .toList());
        }
    }

    public record Depth(long depth, long brackets, double meanSeconds) {}

    /** {@code notes} come before the answer's own sentences. */
    public static LadderJson of(Workload allRuns, LadderAnswer answer, List<String> notes) {
        return new LadderJson(
                Optional.of(allRuns.total().rearms()),
                Optional.of(answer.rows().stream().map(OfRow::of).toList()),
                Optional.of(answer.families()),
                answer.price(),
                Optional.of(Stream.concat(notes.stream(), answer.sentences().stream())
                        .toList()));
    }
}
