package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.answers.SettingWarnings;
import io.ttcensus.census.answers.Summary;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Layers;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.TimePart;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Pace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A workload's counts as blocks: what was lost, its families and its rows, costliest first. */
final class CensusBlocks {
    private CensusBlocks() {}

    static void totals(Answers answers, Blocks out) {
        Workload workload = answers.workload();
        Tally total = answers.counted().total();
        String clean = Units.count(total.ops(), "clean descriptor") + " in " + Units.time(total.time());
        String untimed = Units.count(total.untimedOps(), "untimed descriptor");
        String counts = total.untimedOps() == 0 ? clean : total.ops() == 0 ? untimed : clean + " and " + untimed;
        String chips = answers.chips().areSeveral() ? " over all chips" : "";
        String steps = workload.steps().steps() == 0
                ? ""
                : "; " + Units.count(workload.steps().steps(), "step") + ", "
                        + Units.count(workload.steps().tokens(), "token");
        out.paragraph((answers.rows().isEmpty() ? "No op was seen" : counts + chips) + steps);
        out.paragraph(Notices.losses(workload));
        SettingWarnings.of(workload).forEach(warning -> out.paragraph("Warning: " + warning));
    }

    static void families(Answers answers, Blocks out) {
        Breakdown breakdown = answers.breakdown();
        Column.Basis basis = new Column.Basis(
                answers.chipPace(),
                breakdown.families().stream()
                        .map(part -> Row.wholeTime(part.rows()))
                        .reduce(Elapsed.ZERO, Elapsed::plus));
        TableOf<Breakdown.Part> table = addTimes(
                new TableOf<>(breakdown.families()).text("family", Breakdown.Part::name),
                Breakdown.Part::rows,
                answers,
                basis);

        out.heading(breakdown.scoped("Families"));
        Function<Breakdown.Part, Optional<Fit.Line>> line =
                part -> answers.fitOf(part.name()).goodLine();
        out.add(table.figures(Breakdown.Part::tally, basis, Column.REARMS)
                .figure(
                        "fixed",
                        part -> line.apply(part)
                                .map(fit -> Units.time(fit.fixedSeconds()))
                                .orElse(""))
                .figure(
                        "per tile",
                        part -> line.apply(part)
                                .map(fit -> Units.time(fit.perTileSeconds()))
                                .orElse(""))
                .figure("verdict", part -> answers.fitOf(part.name()).verdict().label())
                .text("note", part -> answers.slowSteps().noteOn(part).orElse(""))
                .build());
        if (!basis.whole().equals(breakdown.total().steadyTime())) {
            TableOf<Breakdown.Part> parts = new TableOf<>(breakdown.families()).text("of which", Breakdown.Part::name);
            for (TimePart part : TimePart.values()) {
                parts.figure(
                        part.title(),
                        family ->
                                part.of(family.rows()).isZero() ? "" : timeText(part.of(family.rows()), basis.pace()));
            }
            out.add(parts.build());
        }
    }

    static void rows(Answers answers, Blocks out) {
        Summary summary = answers.summary();
        String covering = summary.rowsCovering().entrySet().stream()
                .map(cutoff -> Units.count(cutoff.getValue()) + " for " + cutoff.getKey() + "%")
                .collect(Collectors.joining(", "));
        TableOf<Row> table = new TableOf<>(costliestFirst(answers.rows(), List::of).stream()
                        .limit(out.maxRows())
                        .toList())
                .text("family/function/tiles", row -> row.key().toString())
                .figures(Row::total, answers.basis(), Column.MEAN);
        out.heading(answers.chips().areSeveral() ? "Rows, summed over all chips" : "Rows");
        if (!summary.total().isZero()) {
            out.paragraph(Units.time(summary.total()) + " in " + Units.count(summary.rows(), "row") + ", at most "
                    + Units.time(summary.most()) + " in one. The fewest that cover it: " + covering + ".");
        }
        out.add(addTimes(table, List::of, answers, new Column.Basis(answers.pace(), summary.total()))
                .figure("heat", row -> summary.heatOf(row.key()).label())
                .figuresUnlessZero(Row::total, answers.basis(), Column.REPLAYS, Column.FAILED, Column.UNTIMED)
                .text("from slow steps", row -> answers.slowSteps().shareOf(row).orElse(""))
                .build());
        out.more(summary.rows() - out.maxRows(), "cheaper row");
    }

    static void offCard(Report report, Blocks out) {
        List<String> notes = report.offCardNotes();
        if (!notes.isEmpty()) {
            out.heading("Off the card, and not ranked");
            out.add(Block.bullets(notes));
        }
    }

    /** Adds the clean ops and the whole time: per step with a batch of several users, per token with tokens, and otherwise totals. */
    private static <T> TableOf<T> addTimes(
            TableOf<T> table, Function<T, List<Row>> rows, Answers answers, Column.Basis basis) {
        Pace pace = basis.pace();
        Function<T, Tally> tally = rows.andThen(CensusBlocks::totalOf);
        table.figures(
                Layers.of(answers.workload().facts()).isEmpty()
                        ? tally
                        : rows.andThen(all -> asCounted(all, answers.workload())),
                basis,
                Column.OPS);
        String title = "time";
        if (pace.hasTokens()) {
            table.figures(tally, basis, pace.isBatched() ? Column.OPS_PER_STEP : Column.OPS_PER_TOKEN);
            title = pace.isBatched() ? "time/step" : "time/token";
        }
        return table.figure(
                        title,
                        item -> pace.hasTokens() && tally.apply(item).lacksTimes()
                                ? "-"
                                : timeText(Row.wholeTime(rows.apply(item)), pace))
                .figure(
                        "share",
                        item -> basis.whole().isZero()
                                ? "-"
                                : Units.percent(Row.wholeTime(rows.apply(item)).seconds()
                                        / basis.whole().seconds()));
    }

    private static String timeText(Elapsed time, Pace pace) {
        return Units.time(
                pace.isBatched()
                        ? time.seconds() / pace.stepCount()
                        : pace.cost(time).shownSeconds());
    }

    /** The same rows on the same chips, before they were scaled to the whole model. */
    private static Tally asCounted(List<Row> rows, Workload workload) {
        return Tally.sum(rows.stream()
                .flatMap(row -> row.devices().keySet().stream()
                        .map(chip -> workload.tally(DeviceKey.unbatched(row.key(), chip)))));
    }

    private static Tally totalOf(List<Row> rows) {
        return Tally.sum(rows.stream().map(Row::total));
    }

    static void batches(Answers answers, Blocks out) {
        record Batch(Key key, long depth, Tally tally) {}
        List<Batch> batches = answers.rows().stream()
                .flatMap(row ->
                        row.batches().keySet().stream().map(depth -> new Batch(row.key(), depth, row.atDepth(depth))))
                .sorted(Comparator.comparing((Batch batch) -> batch.tally().time())
                        .reversed())
                .toList();
        if (!batches.isEmpty()) {
            out.heading("Batches, which are in no mean or fit above");
            out.add(new TableOf<>(batches)
                    .text("family/function/tiles", batch -> batch.key().toString())
                    .figure("depth", batch -> Units.count(batch.depth()))
                    .figure("brackets", batch -> Units.count(batch.tally().ops()))
                    .figures(Batch::tally, answers.basis(), Column.MEAN, Column.TIME)
                    .build());
        }
    }

    static <T> List<T> costliestFirst(List<T> items, Function<T, List<Row>> rows) {
        record Ranked<T>(T item, Elapsed time, long untimedOps) {}
        return items.stream()
                .map(item -> new Ranked<>(
                        item,
                        Row.wholeTime(rows.apply(item)),
                        totalOf(rows.apply(item)).untimedOps()))
                .sorted(Comparator.comparing(Ranked<T>::time)
                        .thenComparingLong(Ranked::untimedOps)
                        .reversed())
                .map(Ranked::item)
                .toList();
    }
}
