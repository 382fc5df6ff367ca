package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.LadderJson;
import io.ttcensus.census.analysis.Notices;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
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
                .fit("round trip", "per copy", LadderRow::fit);
        rows.stream()
                .flatMap(row -> row.depths().keySet().stream())
                .distinct()
                .sorted()
                .limit(MOST_DEPTH_COLUMNS)
                .forEach(depth -> table.time(
                        "depth " + depth,
                        row -> Optional.ofNullable(row.depths().get(depth)).map(Tally::meanSeconds)));
        return table.build();
    }
}
