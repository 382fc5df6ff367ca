package io.ttcensus.gate;

import io.ttcensus.census.Census;
import io.ttcensus.census.Workload;
import io.ttcensus.compare.Rung;
import io.ttcensus.fit.Fit;
import io.ttcensus.json.CensusWriter;
import io.ttcensus.json.JsonOut;
import io.ttcensus.units.Units;
import io.ttcensus.view.Block;
import io.ttcensus.view.CensusBlocks;
import io.ttcensus.view.ResultFormat;
import io.ttcensus.view.TableOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Each batched row's round trip and cost per copy. {@code allRuns} is the sum of the runs at every depth. */
public record LadderView(Census allRuns) implements ResultFormat.Result {
    /** With more, their means do not fit beside the line, and only the JSON has them all. */
    private static final int MOST_DEPTH_COLUMNS = 4;

    public boolean sawABatch() {
        return allRuns.workloads().stream()
                .anyMatch(workload -> !Rung.of(workload).isEmpty());
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : allRuns.workloads()) {
            List<Rung> rungs = Rung.of(workload);
            blocks.add(new Block.Heading(
                    1, workload.name() + " (" + workload.clock().label() + " clock)"));
            blocks.add(new Block.Paragraph(CensusBlocks.losses(workload, workload.total())));
            blocks.add(rungs.isEmpty() ? new Block.Paragraph("Nothing in it was batched.") : table(rungs));
        }
        return blocks;
    }

    @Override
    public void write(JsonOut out) {
        CensusWriter writer = new CensusWriter(out);
        out.objects("workloads", allRuns.workloads(), workload -> {
            writer.writeLosses(workload);
            out.objects("rows", Rung.of(workload), rung -> {
                writer.write(rung.key());
                out.put("verdict", rung.fit().verdict().label());
                if (rung.fit() instanceof Fit.Line line) {
                    out.put("roundTripSeconds", line.fixedSeconds())
                            .put("perCopySeconds", line.perTileSeconds())
                            .put("worstError", line.worstError());
                }
                out.objects(
                        "depths",
                        rung.depths().entrySet(),
                        depth -> out.put("depth", depth.getKey())
                                .put("brackets", depth.getValue().ops())
                                .put("meanSeconds", depth.getValue().meanSeconds()));
            });
        });
    }

    private static Block table(List<Rung> rungs) {
        TableOf<Rung> table = new TableOf<>(rungs)
                .text("family/function/tiles", rung -> rung.key().toString())
                .figure(
                        "round trip",
                        rung -> rung.fit() instanceof Fit.Line line ? Units.time(line.fixedSeconds()) : "-")
                .figure(
                        "per copy",
                        rung -> rung.fit() instanceof Fit.Line line ? Units.time(line.perTileSeconds()) : "-")
                .figure("verdict", rung -> rung.fit().verdict().label());
        rungs.stream()
                .flatMap(rung -> rung.depths().keySet().stream())
                .distinct()
                .sorted()
                .limit(MOST_DEPTH_COLUMNS)
                .forEach(depth -> table.figure(
                        "depth " + depth,
                        rung -> Optional.ofNullable(rung.depths().get(depth))
                                .map(tally -> Units.time(tally.meanSeconds()))
                                .orElse("-")));
        return table.build();
    }
}
