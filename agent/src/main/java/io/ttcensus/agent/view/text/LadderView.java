package io.ttcensus.agent.view.text;

import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.agent.report.CensusWriter;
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

    public boolean sawABatch() {
        return allRuns.workloads().stream()
                .anyMatch(workload -> !LadderRow.of(workload).isEmpty());
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : allRuns.workloads()) {
            List<LadderRow> rows = LadderRow.of(workload);
            blocks.add(new Block.Heading(
                    1, workload.name() + " (" + workload.clock().label() + " clock)"));
            blocks.add(new Block.Paragraph(CensusBlocks.losses(workload, workload.total())));
            blocks.add(rows.isEmpty() ? new Block.Paragraph("Nothing in it was batched.") : table(rows));
        }
        return blocks;
    }

    @Override
    public void write(JsonOut out) {
        CensusWriter writer = new CensusWriter(out);
        out.objects("workloads", allRuns.workloads(), workload -> {
            writer.writeLosses(workload);
            out.objects("rows", LadderRow.of(workload), row -> {
                writer.write(row.key());
                out.put("verdict", row.fit().verdict().label());
                if (row.fit() instanceof Fit.Line line) {
                    out.put("roundTripSeconds", line.fixedSeconds())
                            .put("perCopySeconds", line.perTileSeconds())
                            .put("worstError", line.worstError());
                }
                out.objects(
                        "depths",
                        row.depths().entrySet(),
                        depth -> out.put("depth", depth.getKey())
                                .put("brackets", depth.getValue().ops())
                                .put("meanSeconds", depth.getValue().meanSeconds()));
            });
        });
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
