package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.census.analysis.FitDiagnosis;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Row;
import java.util.List;

/** A fit in JSON, with its standard errors and, unless it is good, why not. */
public final class FitJson {
    private FitJson() {}

    public static void write(JsonOut out, Fit fit, List<Row> rows) {
        out.put("widths", fit.widths()).object("fit", () -> {
            out.put("verdict", fit.verdict().label());
            if (fit instanceof Fit.Line line) {
                out.put("fixedSeconds", line.fixedSeconds()).put("perTileSeconds", line.perTileSeconds());
                out.put("worstError", line.worstError()).put("meanError", line.meanError());
                line.standardErrors()
                        .ifPresent(errors -> out.put("fixedStandardError", errors.fixedSeconds())
                                .put("perTileStandardError", errors.perTileSeconds()));
            }
            FitDiagnosis.of(fit, rows)
                    .ifPresent(
                            diagnosis -> out.put("reason", diagnosis.reason()).put("remedy", diagnosis.remedy()));
        });
    }
}
