package io.ttcensus.agent.view.text;

import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Pace;
import io.ttcensus.census.analysis.Summary;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A workload's counts as blocks: what was lost, its families and its rows, costliest first. */
public final class CensusBlocks {
    private CensusBlocks() {}

    static List<Block> totals(Workload workload, Tally total) {
        String steps = workload.steps().steps() == 0
                ? ""
                : "; " + Units.count(workload.steps().steps(), "step") + ", "
                        + Units.count(workload.steps().tokens(), "token");
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Paragraph(
                Units.count(total.ops(), "clean descriptor") + " in " + Units.time(total.time()) + steps));
        blocks.add(new Block.Paragraph(losses(workload, total)));
        workload.settings()
                .unmatchedBatchFamilies()
                .forEach(name -> blocks.add(unmatched("PN_TT_ONCARD_BATCH_FAMILY", name)));
        workload.settings().unmatchedRecordedFamilies().forEach(name -> blocks.add(unmatched("TTCENSUS_FAMILY", name)));
        return blocks;
    }

    /** Dropped, invalid and re-arms, zeros included: they stand with every figure. */
    public static String losses(Workload workload, Tally total) {
        Losses losses = workload.losses();
        return String.join(
                ", ",
                "dropped " + lost(losses, Loss.Kind.DROPPED)
                        + (losses.droppedTime().isZero() ? "" : " taking " + Units.time(losses.droppedTime())),
                "invalid " + lost(losses, Loss.Kind.INVALID),
                "re-arms " + Units.count(total.rearms()),
                "replayed " + Units.count(total.recoveredOps())
                        + (total.recoveredOps() == 0 ? "" : " taking " + Units.time(total.recoveredTime())),
                "failed " + Units.count(total.failedOps()),
                "filtered " + Units.count(losses.count(Loss.FILTERED)));
    }

    static List<Block> families(Answers answers) {
        TableOf<Family> table =
                new TableOf<>(costliestFirst(answers.families(), Family::total)).text("family", Family::name);
        return List.of(
                new Block.Heading(2, "Families"),
                addTimes(table, Family::total, answers)
                        .figure("re-arms", family -> Units.count(family.total().rearms()))
                        .figure("verdict", family -> family.fit().verdict().label())
                        .build());
    }

    static List<Block> rows(Answers answers, int most) {
        Summary summary = answers.summary();
        String covering = summary.rowsCovering().entrySet().stream()
                .map(cutoff -> Units.count(cutoff.getValue()) + " for " + cutoff.getKey() + "%")
                .collect(Collectors.joining(", "));
        TableOf<Row> table = new TableOf<>(costliestFirst(answers.rows(), Row::total).stream()
                        .limit(most)
                        .toList())
                .text("family/function/tiles", row -> row.key().toString())
                .figure(
                        "mean",
                        row -> row.total().ops() == 0
                                ? "-"
                                : Units.time(row.total().meanSeconds()));
        List<Block> blocks = new ArrayList<>(List.of(
                new Block.Heading(2, "Rows"),
                new Block.Paragraph(
                        Units.time(summary.total()) + " in " + Units.count(summary.rows(), "row") + ", at most "
                                + Units.time(summary.most()) + " in one. The fewest that cover it: " + covering + "."),
                addTimes(table, Row::total, answers)
                        .figure("heat", row -> summary.heatOf(row.key()).label())
                        .figure("replays", row -> unlessZero(row.total().recoveredOps()))
                        .figure("failed", row -> unlessZero(row.total().failedOps()))
                        .build()));
        blocks.addAll(more(summary.rows() - most, "cheaper row"));
        return blocks;
    }

    /** A line that says how much was left out, if anything was. */
    static List<Block> more(int count, String noun) {
        return count <= 0
                ? List.of()
                : List.of(new Block.Paragraph("and " + Units.count(count, noun) + ", which --rows 0 shows"));
    }

    /** Where there are tokens, a token's time stands in the place of the whole. */
    private static <T> TableOf<T> addTimes(TableOf<T> table, Function<T, Tally> tally, Answers answers) {
        Pace pace = answers.pace();
        table.figure("ops", item -> Units.count(tally.apply(item).ops()));
        if (pace.steps().tokens() == 0) {
            table.figure("time", item -> Units.time(tally.apply(item).time()));
        } else {
            table.figure(
                    "ops/token",
                    item -> Units.number(
                            pace.perToken((double) tally.apply(item).ops()).orElseThrow()));
            table.figure(
                    "time/token",
                    item -> Units.time(pace.perToken(tally.apply(item).time()).orElseThrow()));
        }
        return table.figure("share", item -> share(tally.apply(item), answers.total()));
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
