package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Contribution;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.FitChange;
import io.ttcensus.census.compare.LatencyChange;
import io.ttcensus.census.compare.Price;
import io.ttcensus.census.compare.Total;
import io.ttcensus.census.model.Key;
import java.util.List;
import java.util.Optional;

/** A comparison, with every shared row. */
public final class ComparisonJson {
    private ComparisonJson() {}

    public static JsonObject of(Comparison comparison) {
        return new JsonObject()
                .with("passed", comparison.passed())
                .with("verdict", comparison.verdict())
                .with("threshold", comparison.gate().threshold().doubleValue())
                .with("floorSeconds", comparison.gate().floor())
                .with("gate", comparison.gate().scope())
                .with("warnings", comparison.warnings())
                .with("workloads", Lazily.map(comparison.diffs(), diff -> diff(diff, comparison)))
                .with("sources", Lazily.map(comparison.sides(), ComparisonJson::source));
    }

    private static JsonObject diff(Diff diff, Comparison comparison) {
        return new JsonObject()
                .with("name", diff.workload())
                .with("total", diff.total().map(total -> total(total, diff)))
                .with(
                        "contributions",
                        Lazily.map(
                                diff.total().map(Total::contributions).orElse(List.of()), ComparisonJson::contribution))
                .with("regressedFamilies", diff.regressedFamilies())
                .with("families", Lazily.map(diff.families(), ComparisonJson::change))
                .with("rows", Lazily.map(diff.rows(), ComparisonJson::change))
                .with("variants", Lazily.map(diff.variants(), ComparisonJson::change))
                .with("interTokenLatency", latency(comparison.latencyOf(diff)))
                .with("added", diff.added())
                .with("missing", diff.missing())
                .with("renamed", comparison.renamesIn(diff))
                .with("comparedShare", diff.comparedShare())
                .with("fits", Lazily.map(diff.fits(), ComparisonJson::fit));
    }

    private static JsonObject fit(FitChange fit) {
        return new JsonObject()
                .with("family", fit.family())
                .with("baseFixedSeconds", fit.before().fixedSeconds())
                .with("newFixedSeconds", fit.after().fixedSeconds())
                .with("basePerTileSeconds", fit.before().perTileSeconds())
                .with("newPerTileSeconds", fit.after().perTileSeconds())
                .with("fixedChanged", fit.fixedChanged())
                .with("perTileChanged", fit.perTileChanged())
                .with("sentence", fit.sentence());
    }

    private static JsonObject total(Total total, Diff diff) {
        return new JsonObject()
                .with("basis", total.basis())
                .with("baseSeconds", total.baseSeconds())
                .with("newSeconds", total.newSeconds())
                .with("change", total.change())
                .with("regression", diff.totalRose())
                .with("scale", total.scale())
                .with("baseSpread", diff.spread())
                .with("sentence", total.sentence());
    }

    private static JsonObject change(Change change) {
        return new JsonObject()
                .with("family", change.family())
                .with("function", change.key().map(Key::function))
                .with("tiles", change.key().filter(Key::hasTiles).map(Key::tiles))
                .with("shapes", change.shapes())
                .with("changed", change.whatChanged())
                .with("savedSeconds", change.price().map(Price::savedSeconds))
                .with("pricedSeconds", change.price().map(Price::pricedSeconds))
                .with("pricedAtMost", change.price().map(Price::isUpperBound))
                .with("outcome", change.outcome())
                .with("regression", change.isRegression())
                .with("baseSeconds", change.means().map(Change.Means::baseSeconds))
                .with("newSeconds", change.means().map(Change.Means::newSeconds))
                .with("change", change.means().map(Change.Means::change).filter(Double::isFinite))
                .with("baseSpread", change.spread())
                .with("baseReplayRate", change.baseReplayRate())
                .with("newReplayRate", change.newReplayRate())
                .with("failuresRose", change.failuresRose());
    }

    private static Optional<List<JsonObject>> latency(List<LatencyChange> changes) {
        List<JsonObject> all = changes.stream()
                .map(each -> new JsonObject()
                        .with("figure", each.figure())
                        .with("users", each.users())
                        .with(each.isTime() ? "baseSeconds" : "baseTokensPerSecond", each.before())
                        .with(each.isTime() ? "newSeconds" : "newTokensPerSecond", each.after()))
                .toList();
        return Optional.of(all).filter(_ -> !all.isEmpty());
    }

    private static JsonObject source(Comparison.Side side) {
        return new JsonObject()
                .with("name", side.name())
                .with("window", side.report().origin().windowSentence())
                .with("workloads", Lazily.map(side.workloads(), LossesJson.OfWorkload::of));
    }

    private static JsonObject contribution(Contribution part) {
        return new JsonObject()
                .with("kind", part.kind())
                .with("extraSeconds", part.extraSeconds())
                .with("family", part.family())
                .with("detail", part.detail());
    }
}
