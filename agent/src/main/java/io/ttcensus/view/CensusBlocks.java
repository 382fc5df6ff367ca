package io.ttcensus.view;

import io.ttcensus.census.Family;
import io.ttcensus.census.Key;
import io.ttcensus.census.Loss;
import io.ttcensus.census.Losses;
import io.ttcensus.census.Row;
import io.ttcensus.census.Tally;
import io.ttcensus.census.Workload;
import io.ttcensus.fit.Fit;
import io.ttcensus.names.NameList;
import io.ttcensus.units.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A workload's counts as blocks: what was lost, its families and its rows, costliest first. */
final class CensusBlocks {
    private CensusBlocks() {}

    /** Dropped, invalid and re-arms stand with every figure, zeros included. */
    static List<Block> totals(Workload workload, Tally total) {
        Losses losses = workload.losses();
        String steps = workload.steps().steps() == 0
                ? ""
                : "; " + Units.count(workload.steps().steps(), "step") + ", "
                        + Units.count(workload.steps().tokens(), "token");
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Paragraph(
                Units.count(total.ops(), "clean descriptor") + " in " + Units.time(total.time()) + steps));
        blocks.add(new Block.Paragraph(String.join(
                ", ",
                "dropped " + lost(losses, Loss.Kind.DROPPED)
                        + (losses.droppedTime().isZero() ? "" : " taking " + Units.time(losses.droppedTime())),
                "invalid " + lost(losses, Loss.Kind.INVALID),
                "re-arms " + Units.count(total.rearms()),
                "replayed " + Units.count(total.recoveredOps())
                        + (total.recoveredOps() == 0 ? "" : " taking " + Units.time(total.recoveredTime())),
                "failed " + Units.count(total.failedOps()),
                "filtered " + Units.count(losses.count(Loss.FILTERED)))));
        workload.settings()
                .unmatchedBatchFamilies()
                .forEach(name -> blocks.add(unmatched("PN_TT_ONCARD_BATCH_FAMILY", name)));
        workload.settings().unmatchedRecordedFamilies().forEach(name -> blocks.add(unmatched("TTCENSUS_FAMILY", name)));
        return blocks;
    }

    static Block families(List<Family> families, Tally total) {
        return new TableOf<>(costliestFirst(families, Family::total))
                .text("family", Family::name)
                .figure("ops", family -> Units.count(family.total().ops()))
                .figure("time", family -> Units.time(family.total().time()))
                .figure("share", family -> share(family.total(), total))
                .figure("re-arms", family -> Units.count(family.total().rearms()))
                .figure(
                        "fixed",
                        family -> family.fit() instanceof Fit.Line line ? Units.time(line.fixedSeconds()) : "-")
                .figure(
                        "per tile",
                        family -> family.fit() instanceof Fit.Line line ? Units.time(line.perTileSeconds()) : "-")
                .figure("verdict", family -> family.fit().verdict().label())
                .build();
    }

    static List<Block> rows(List<Row> rows, Tally total, int most) {
        Block table = new TableOf<>(
                        costliestFirst(rows, Row::total).stream().limit(most).toList())
                .text("family/function/tiles", row -> row.key().toString())
                .figure("ops", row -> Units.count(row.total().ops()))
                .figure(
                        "mean",
                        row -> row.total().ops() == 0
                                ? "-"
                                : Units.time(row.total().meanSeconds()))
                .figure("time", row -> Units.time(row.total().time()))
                .figure("share", row -> share(row.total(), total))
                .figure("replays", row -> unlessZero(row.total().recoveredOps()))
                .figure(
                        "their mean",
                        row -> row.total().recoveredOps() == 0
                                ? ""
                                : Units.time(row.total()
                                        .recoveredTime()
                                        .secondsPer(row.total().recoveredOps())))
                .figure("failed", row -> unlessZero(row.total().failedOps()))
                .build();
        return rows.size() <= most
                ? List.of(table)
                : List.of(
                        table,
                        new Block.Paragraph(
                                "and " + Units.count(rows.size() - most, "cheaper row") + ", which --rows 0 shows"));
    }

    static List<Block> batches(List<Row> rows) {
        record Batch(Key key, long depth, Tally tally) {}
        List<Batch> batches = rows.stream()
                .flatMap(row ->
                        row.batches().keySet().stream().map(depth -> new Batch(row.key(), depth, row.atDepth(depth))))
                .toList();
        Block table = new TableOf<>(costliestFirst(batches, Batch::tally))
                .text("family/function/tiles", batch -> batch.key().toString())
                .figure("depth", batch -> Units.count(batch.depth()))
                .figure("brackets", batch -> Units.count(batch.tally().ops()))
                .figure(
                        "mean",
                        batch -> batch.tally().ops() == 0
                                ? "-"
                                : Units.time(batch.tally().meanSeconds()))
                .figure("time", batch -> Units.time(batch.tally().time()))
                .build();
        return batches.isEmpty()
                ? List.of()
                : List.of(new Block.Heading(2, "Batches, which are in no mean or fit above"), table);
    }

    static <T> List<T> costliestFirst(List<T> items, Function<T, Tally> tally) {
        return items.stream()
                .sorted(Comparator.comparing((T item) -> tally.apply(item).time())
                        .reversed())
                .toList();
    }

    private static String share(Tally part, Tally total) {
        return total.time().isZero()
                ? "-"
                : Units.percent(part.time().seconds() / total.time().seconds());
    }

    private static String unlessZero(long count) {
        return count == 0 ? "" : Units.count(count);
    }

    private static String lost(Losses losses, Loss.Kind kind) {
        String reasons = kind.reasons().stream()
                .filter(reason -> losses.count(reason) > 0)
                .map(reason -> reason.label() + " " + Units.count(losses.count(reason)))
                .collect(Collectors.joining(", "));
        return Units.count(losses.count(kind)) + (reasons.isEmpty() ? "" : " (" + reasons + ")");
    }

    private static Block unmatched(String variable, NameList.Unmatched name) {
        return new Block.Paragraph(
                "Warning: \"" + name.name() + "\" in " + variable + " matches no family: " + name.cause() + ".");
    }
}
