package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.report.ComparisonJson;
import io.ttcensus.census.analysis.Notices;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A comparison as it is shown. The table and Markdown name only what changed; the JSON has every shared row. */
public record ComparisonView(Comparison comparison, List<Comparison.Side> sides) implements ResultFormat.Result {
    @Override
    public List<Block> blocks() {
        Gate gate = comparison.gate();
        String rule = "over " + Units.number(100 * gate.threshold().doubleValue()) + "% and " + Units.time(gate.floor())
                + " slower";
        List<Block> blocks = new ArrayList<>();
        blocks.add(new Block.Paragraph(
                comparison.passed()
                        ? "PASS: nothing is " + rule + ", and no replay rate rose."
                        : "FAIL: " + culprits() + "."));
        comparison.warnings().forEach(warning -> blocks.add(new Block.Paragraph("Warning: " + warning + ".")));
        for (Diff diff : comparison.diffs()) {
            List<Change> changed = diff.changes().stream()
                    .filter(change -> change.isRegression() || change.outcome() != Gate.Outcome.UNCHANGED)
                    .sorted(Comparator.comparing(change -> !change.isRegression()))
                    .toList();
            blocks.add(new Block.Heading(2, diff.workload()));
            blocks.add(new Block.Paragraph(Units.count(diff.rows().size(), "shared row") + ", of which "
                    + Units.count(
                            diff.rows().stream().filter(Change::isRegression).count()) + " regressed."));
            if (!changed.isEmpty()) {
                blocks.add(table(changed));
            }
            List<String> unshared = Stream.concat(
                            diff.added().stream().map(key -> "added: " + key),
                            diff.missing().stream().map(key -> "missing: " + key))
                    .toList();
            if (!unshared.isEmpty()) {
                blocks.add(new Block.Bullets(unshared));
            }
        }
        blocks.add(new Block.Heading(2, "Sources"));
        blocks.add(new Block.Bullets(sides.stream()
                .flatMap(side -> side.workloads().stream()
                        .map(workload -> side.name() + (side.workloads().size() > 1 ? ", " + workload.name() : "")
                                + ": " + Notices.losses(workload)))
                .toList()));
        return blocks;
    }

    @Override
    public Object json() {
        return ComparisonJson.of(comparison, sides);
    }

    private String culprits() {
        return "a regression in "
                + comparison.diffs().stream()
                        .flatMap(diff -> diff.regressedFamilies().stream())
                        .distinct()
                        .collect(Collectors.joining(", "));
    }

    private static Block table(List<Change> changes) {
        return new TableOf<>(changes)
                .text("family or row", Change::name)
                .time("base", change -> change.means().map(Change.Means::baseSeconds))
                .time("new", change -> change.means().map(Change.Means::newSeconds))
                .figure(
                        "change",
                        change -> change.means()
                                .map(means -> Units.change(means.change()))
                                .orElse("-"))
                .figure("mean is", change -> change.outcome().label())
                .figure(
                        "replay rate",
                        change -> change.replaysRose()
                                ? "up: " + rate(change.baseReplayRate()) + " to " + rate(change.newReplayRate())
                                : "")
                .figure("failures", change -> change.failuresRose() ? "up" : "")
                .build();
    }

    private static String rate(double ratio) {
        return Units.number(100 * ratio) + "%";
    }
}
