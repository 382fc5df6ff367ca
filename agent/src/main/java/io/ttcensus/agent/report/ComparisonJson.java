package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Optional;

/** A comparison, with every shared row. */
public record ComparisonJson(
        boolean passed,
        double threshold,
        Elapsed floorSeconds,
        List<String> warnings,
        List<DiffJson> workloads,
        List<Source> sources) {
    record DiffJson(
            String name,
            List<String> regressedFamilies,
            List<ChangeJson> families,
            List<ChangeJson> rows,
            List<Key> added,
            List<Key> missing) {
        static DiffJson of(Diff diff) {
            return new DiffJson(
                    diff.workload(),
                    diff.regressedFamilies(),
                    diff.families().stream().map(ChangeJson::of).toList(),
                    diff.rows().stream().map(ChangeJson::of).toList(),
                    diff.added(),
                    diff.missing());
        }
    }

    record ChangeJson(
            String family,
            Optional<String> function,
            Optional<Long> tiles,
            Gate.Outcome outcome,
            boolean regression,
            @JsonUnwrapped Optional<Change.Means> means,
            Optional<Double> change,
            double baseReplayRate,
            double newReplayRate,
            boolean failuresRose) {
        static ChangeJson of(Change change) {
            return new ChangeJson(
                    change.family(),
                    change.key().map(Key::function),
                    change.key().map(Key::tiles),
                    change.outcome(),
                    change.isRegression(),
                    change.means(),
                    change.means().map(Change.Means::change).filter(Double::isFinite),
                    change.baseReplayRate(),
                    change.newReplayRate(),
                    change.failuresRose());
        }
    }

    record Source(String name, List<LossesJson.OfWorkload> workloads) {}

    public static ComparisonJson of(Comparison comparison, List<Comparison.Side> sides) {
        return new ComparisonJson(
                comparison.passed(),
                comparison.gate().threshold().doubleValue(),
                comparison.gate().floor(),
                comparison.warnings(),
                comparison.diffs().stream().map(DiffJson::of).toList(),
                sides.stream()
                        .map(side -> new Source(
                                side.name(),
                                side.workloads().stream()
                                        .map(LossesJson.OfWorkload::of)
                                        .toList()))
                        .toList());
    }
}
