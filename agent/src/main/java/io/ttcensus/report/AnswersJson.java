package io.ttcensus.report;

import io.ttcensus.census.Family;
import io.ttcensus.census.Workload;
import io.ttcensus.fit.Fit;
import io.ttcensus.json.CensusWriter;
import io.ttcensus.json.JsonOut;
import io.ttcensus.names.NameList;
import java.util.List;

/** The parts of the JSON report that are worked out from the counts. */
final class AnswersJson implements CensusWriter.Extras {
    private final JsonOut out;

    AnswersJson(JsonOut out) {
        this.out = out;
    }

    @Override
    public void addTo(Workload workload) {
        write("unmatchedBatchFamilies", workload.settings().unmatchedBatchFamilies());
        write("unmatchedRecordedFamilies", workload.settings().unmatchedRecordedFamilies());
    }

    @Override
    public void addTo(Family family) {
        out.put("widths", family.fit().widths()).object("fit", () -> {
            out.put("verdict", family.fit().verdict().label());
            if (family.fit() instanceof Fit.Line line) {
                out.put("fixedSeconds", line.fixedSeconds()).put("perTileSeconds", line.perTileSeconds());
                out.put("worstError", line.worstError()).put("meanError", line.meanError());
            }
        });
    }

    private void write(String field, List<NameList.Unmatched> names) {
        out.objects(field, names, name -> out.put("name", name.name()).put("cause", name.cause()));
    }
}
