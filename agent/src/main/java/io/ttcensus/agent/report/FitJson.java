package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.FitDiagnosis;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Row;
import java.util.List;
import java.util.Optional;

/** A fit, with its standard errors and, unless it is good, why not. */
public record FitJson(int widths, Fitted fit) {
    record Fitted(
            Verdict verdict,
            @JsonUnwrapped Optional<Coefficients> line,
            @JsonUnwrapped Optional<FitDiagnosis> diagnosis) {}

    record Coefficients(
            double fixedSeconds,
            double perTileSeconds,
            double worstError,
            double meanError,
            Optional<Double> fixedStandardError,
            Optional<Double> perTileStandardError) {}

    public static FitJson of(Fit fit, List<Row> rows) {
        Optional<Coefficients> coefficients = fit.line()
                .map(line -> new Coefficients(
                        line.fixedSeconds(),
                        line.perTileSeconds(),
                        line.worstError(),
                        line.meanError(),
                        line.standardErrors().map(Fit.StandardErrors::fixedSeconds),
                        line.standardErrors().map(Fit.StandardErrors::perTileSeconds)));
        return new FitJson(fit.widths(), new Fitted(fit.verdict(), coefficients, FitDiagnosis.of(fit, rows)));
    }
}
