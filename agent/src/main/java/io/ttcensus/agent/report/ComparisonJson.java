package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Contribution;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.compare.Spread;
import io.ttcensus.census.compare.Total;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Optional;

/** A comparison, with every shared row. */
public record ComparisonJson(
        boolean passed,
        double threshold,
        Elapsed floorSeconds,
        Gate.Scope gate,
        List<String> warnings,
        List<DiffJson> workloads,
        List<Source> sources) {
    record DiffJson(
            String name,
            Optional<TotalJson> total,
            List<Contribution> contributions,
            List<String> regressedFamilies,
            List<ChangeJson> families,
            List<ChangeJson> rows,
            List<ChangeJson> variants,
            List<Key> added,
            List<Key> missing) {
        static DiffJson of(Diff diff) {
            return new DiffJson(
                    diff.workload(),
                    diff.total()
                            .map(total -> new TotalJson(
                                    total.basis(),
                                    total.baseSeconds(),
                                    total.newSeconds(),
                                    total.change(),
                                    diff.totalRose(),
                                    total.scale(),
                                    diff.spread(),
                                    total.sentence())),
                    diff.total().map(Total::contributions).orElse(List.of()),
                    diff.regressedFamilies(),
                    ChangeJson.of(diff.families()),
                    ChangeJson.of(diff.rows()),
                    ChangeJson.of(diff.variants()),
                    diff.added(),
                    diff.missing());
        }
    }

    record TotalJson(
            Total.Basis basis,
            double baseSeconds,
            double newSeconds,
            double change,
            boolean regression,
            double scale,
            Optional<Spread> baseSpread,
            String sentence) {}

    record ChangeJson(
            String family,
            Optional<String> function,
            Optional<Long> tiles,
            Optional<String> shapes,
            Optional<String> changed,
            Gate.Outcome outcome,
            boolean regression,
            @JsonUnwrapped Optional<Change.Means> means,
            Optional<Double> change,
            Optional<Spread> baseSpread,
            double baseReplayRate,
            double newReplayRate,
            boolean failuresRose) {
        static List<ChangeJson> of(List<Change> changes) {
            return changes.stream()
                    .map(change -> new ChangeJson(
                            change.family(),
                            change.key().map(Key::function),
                            change.key().filter(Key::hasTiles).map(Key::tiles),
                            change.shapes(),
                            change.whatChanged(),
                            change.outcome(),
                            change.isRegression(),
                            change.means(),
                            change.means().map(Change.Means::change).filter(Double::isFinite),
                            change.spread(),
                            change.baseReplayRate(),
                            change.newReplayRate(),
                            change.failuresRose()))
                    .toList();
        }
    }

    record Source(String name, List<LossesJson.OfWorkload> workloads) {}

    public static ComparisonJson of(Comparison comparison) {
        return new ComparisonJson(
                comparison.passed(),
                comparison.gate().threshold().doubleValue(),
                comparison.gate().floor(),
                comparison.gate().scope(),
                comparison.warnings(),
                Lazily.map(comparison.diffs(), DiffJson::of),
                comparison.sides().stream()
                        .map(side -> new Source(
                                side.name(),
                                side.workloads().stream()
                                        .map(LossesJson.OfWorkload::of)
                                        .toList()))
                        .toList());
    }
}
