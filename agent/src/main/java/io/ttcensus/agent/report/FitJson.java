package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.FitDiagnosis;
import io.ttcensus.census.model.Row;
import java.util.List;

/** A fit, with its standard errors and, unless it is good, why not. */
public final class FitJson {
    private FitJson() {}

    public static JsonObject of(Fit fit, List<Row> rows) {
        JsonObject json = new JsonObject().with("verdict", fit.verdict());
        fit.line()
                .ifPresent(line -> json.with("fixedSeconds", line.fixedSeconds())
                        .with("perTileSeconds", line.perTileSeconds())
                        .with("worstError", line.worstError())
                        .with("meanError", line.meanError())
                        .with("fixedStandardError", line.standardErrors().map(Fit.StandardErrors::fixedSeconds))
                        .with("perTileStandardError", line.standardErrors().map(Fit.StandardErrors::perTileSeconds)));
        FitDiagnosis.of(fit, rows)
                .ifPresent(why -> json.with("reason", why.reason()).with("remedy", why.remedy()));
        return new JsonObject().with("widths", fit.widths()).with("fit", json);
    }
}
