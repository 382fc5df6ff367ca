package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.report.ComparisonJson;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Contribution;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.compare.Spread;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A comparison as it is shown. The table and Markdown name only what changed; the JSON has every shared row. */
public record ComparisonView(Comparison comparison) implements ResultFormat.Result {
    public static final int MAX_CONTRIBUTIONS = 6;

    private static final int MAX_UNSHARED = 20;

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>(opening());
        comparison.diffs().forEach(diff -> {
            blocks.addAll(of(diff));
            blocks.addAll(LatencyBlocks.changes(comparison.latencyOf(diff)));
        });
        blocks.addAll(sources());
        return blocks;
    }

    @Override
    public Object json() {
        return ComparisonJson.of(comparison);
    }

    public List<Block> opening() {
        List<Block> blocks = new ArrayList<>(List.of(new Block.Paragraph(comparison.verdict())));
        comparison.windows().forEach(window -> blocks.add(new Block.Paragraph(window)));
        comparison.warnings().forEach(warning -> blocks.add(new Block.Paragraph("Warning: " + warning + ".")));
        return blocks;
    }

    /** The first block is its heading, and with a total the second is that total's sentence. */
    public List<Block> of(Diff diff) {
        List<Block> blocks = new ArrayList<>(List.of(new Block.Heading(2, diff.workload())));
        diff.total().ifPresent(total -> {
            blocks.add(new Block.Paragraph(total.sentence()
                    + diff.spread()
                            .map(spread -> " The baselines range from " + spread + ".")
                            .orElse("")));
            if (!total.contributions().isEmpty()) {
                blocks.add(new TableOf<>(total.largest(MAX_CONTRIBUTIONS))
                        .text("contribution", Contribution::name)
                        .figure("time", Contribution::extra)
                        .text("most in", part -> part.detail().orElse(""))
                        .build());
            }
        });
        List<Change> changed = diff.changes().stream()
                .filter(change -> change.isRegression() || change.outcome() == Gate.Outcome.FASTER)
                .sorted(Comparator.comparing(change -> !change.isRegression()))
                .toList();
        blocks.add(new Block.Paragraph(Units.count(diff.rows().size(), "shared row") + ", of which "
                + Units.count(diff.changes().stream()
                        .filter(Change::isRegression)
                        .flatMap(change -> change.key().stream())
                        .distinct()
                        .count())
                + " regressed."));
        if (!changed.isEmpty()) {
            blocks.add(table(changed));
        }
        Set<String> notes = new LinkedHashSet<>();
        Set<Optional<Key>> toldByVariant = changed.stream()
                .filter(change -> change.shapes().isPresent())
                .map(Change::key)
                .collect(Collectors.toSet());
        // A change that was expected to save time is told even if it did not.
        Stream.concat(changed.stream(), diff.changes().stream().filter(ComparisonView::wasPromised))
                .filter(change -> change.shapes().isPresent() || !toldByVariant.contains(change.key()))
                .forEach(change -> change.whatChanged()
                        .ifPresent(text -> notes.add(change.name() + ": " + text
                                + change.price()
                                        .map(price -> "; " + price.phrase())
                                        .orElse(""))));
        List<String> all = new ArrayList<>();
        diff.fits().forEach(fit -> fit.sentence().ifPresent(all::add));
        comparison.renamesIn(diff).forEach(rename -> all.add("renamed: " + rename.from() + " → " + rename.to()));
        all.addAll(notes);
        addSome("added: ", diff.added(), all);
        addSome("missing: ", diff.missing(), all);
        if (!all.isEmpty()) {
            blocks.add(Block.bullets(all));
        }
        return blocks;
    }

    private static boolean wasPromised(Change change) {
        return change.price()
                .filter(price -> !price.isUpperBound()
                        && price.pricedSeconds()
                                > 0.1 * change.means().orElseThrow().baseSeconds())
                .isPresent();
    }

    private static void addSome(String start, List<Key> keys, List<String> notes) {
        keys.stream().limit(MAX_UNSHARED).forEach(key -> notes.add(start + key));
        if (keys.size() > MAX_UNSHARED) {
            notes.add(start + Units.count(keys.size() - MAX_UNSHARED, "more row"));
        }
    }

    public List<Block> sources() {
        return List.of(
                new Block.Heading(2, "Sources"),
                Block.bullets(comparison.sides().stream()
                        .flatMap(side -> side.workloads().stream()
                                .map(workload ->
                                        side.name() + (side.workloads().size() > 1 ? ", " + workload.name() : "") + ": "
                                                + Notices.losses(workload)))
                        .toList()));
    }

    /** Everything that changed, in one line. */
    static String line(Change change) {
        return Stream.of(
                        change.means()
                                .map(means -> Units.time(means.baseSeconds()) + " to " + Units.time(means.newSeconds())
                                        + " (" + Units.change(means.change()) + ")"),
                        change.whatChanged(),
                        Optional.of("replay rate " + replays(change)).filter(_ -> change.replaysRose()),
                        Optional.of("failures up").filter(_ -> change.failuresRose()))
                .flatMap(Optional::stream)
                .collect(Collectors.joining("; ", change.name() + ": ", ""));
    }

    private static Block table(List<Change> changes) {
        return new TableOf<>(changes)
                .text("family or row", Change::name)
                .time("base", change -> change.means().map(Change.Means::baseSeconds))
                .figure(
                        "baselines",
                        change -> change.spread().map(Spread::toString).orElse(""))
                .time("new", change -> change.means().map(Change.Means::newSeconds))
                .figure(
                        "change",
                        change -> change.means()
                                .map(means -> Units.change(means.change()))
                                .orElse("-"))
                .figure("mean is", change -> change.outcome().label())
                .figure("replay rate", change -> change.replaysRose() ? replays(change) : "")
                .figure("failures", change -> change.failuresRose() ? "up" : "")
                .build();
    }

    private static String replays(Change change) {
        return "up: " + Units.number(100 * change.baseReplayRate()) + "% to "
                + Units.number(100 * change.newReplayRate()) + "%";
    }
}
