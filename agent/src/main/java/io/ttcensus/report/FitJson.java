package io.ttcensus.report;

import io.ttcensus.answers.Doubt;
import io.ttcensus.census.Row;
import io.ttcensus.fit.Fit;
import io.ttcensus.json.JsonOut;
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
            Doubt.of(fit, rows)
                    .ifPresent(doubt -> out.put("reason", doubt.reason()).put("remedy", doubt.remedy()));
        });
    }
}
