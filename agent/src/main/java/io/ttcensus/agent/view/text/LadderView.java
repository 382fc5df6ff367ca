package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.LadderJson;
import io.ttcensus.census.analysis.Notices;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Each batched row's round trip and cost per copy. {@code allRuns} is the sum of the runs at every depth. */
public record LadderView(Census allRuns) implements ResultFormat.Result {
    /** With more, their means do not fit beside the line, and only the JSON has them all. */
    private static final int MOST_DEPTH_COLUMNS = 4;

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : allRuns.workloads()) {
            List<LadderRow> rows = LadderRow.of(workload);
            blocks.add(new Block.Heading(1, workload.title()));
            blocks.add(new Block.Paragraph(Notices.losses(workload)));
            blocks.add(rows.isEmpty() ? new Block.Paragraph("Nothing in it was batched.") : table(rows));
        }
        return blocks;
    }

    @Override
    public Object json() {
        return LadderJson.of(allRuns);
    }

    private static Block table(List<LadderRow> rows) {
        TableOf<LadderRow> table = new TableOf<>(rows)
                .text("family/function/tiles", row -> row.key().toString())
                .figure("round trip", row -> row.fit() instanceof Fit.Line line ? Units.time(line.fixedSeconds()) : "-")
                .figure("per copy", row -> row.fit() instanceof Fit.Line line ? Units.time(line.perTileSeconds()) : "-")
                .figure("verdict", row -> row.fit().verdict().label());
        rows.stream()
                .flatMap(row -> row.depths().keySet().stream())
                .distinct()
                .sorted()
                .limit(MOST_DEPTH_COLUMNS)
                .forEach(depth -> table.figure(
                        "depth " + depth,
                        row -> Optional.ofNullable(row.depths().get(depth))
                                .map(tally -> Units.time(tally.meanSeconds()))
                                .orElse("-")));
        return table.build();
    }
}
