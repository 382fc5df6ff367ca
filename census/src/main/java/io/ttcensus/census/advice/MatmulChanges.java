package io.ttcensus.census.advice;

import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.limits.Precision;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.Variant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The best few changes of one matmul, the largest saving first. They depend on its spec alone, so they are cached.
 *
 * @param searched whether other configs were tried
 */
record MatmulChanges(double modelSeconds, boolean searched, List<Change> changes) {
    /** A smaller saving is within the model's error. */
    private static final double MIN_SHARE = 0.1;
    /** A more intrusive change, or a lower precision, must take at most this share of a simpler one's time. */
    private static final double BETTER = 0.95;

    private static final int MAX_LOSSLESS = 3;
    /** Reshaping a padded tensor moves it at about this share of DRAM's peak, in Qwen3's profiles. */
    private static final double RESHAPE_SPEED = 0.35;

    private static final Map<List<Object>, Optional<MatmulChanges>> CACHE = new ConcurrentHashMap<>();

    /** None for an op that has no model. */
    static Optional<MatmulChanges> of(VariantAnswer variant) {
        if (OpKind.of(variant.key().family()) != OpKind.MATMUL || variant.spec().isEmpty()) {
            return Optional.empty();
        }
        if (CACHE.size() > Variant.MAX_SPECS) {
            CACHE.clear();
        }
        OpSpec spec = variant.spec().get();
        boolean isPadded = variant.cause() == Cause.PADDING;
        return CACHE.computeIfAbsent(
                List.of(variant.key(), variant.text(), spec.hardware(), isPadded),
                _ -> Matmul.of(variant.key(), spec).map(op -> search(variant.key(), op, spec, isPadded)));
    }

    private static MatmulChanges search(Key key, Matmul op, OpSpec spec, boolean isPadded) {
        Blocking now = Blocking.of(op, spec);
        double before = MatmulModel.FITTED.seconds(op, now);
        if (isPadded) {
            return new MatmulChanges(
                    before, false, reshape(op, now, spec, before).stream().toList());
        }
        boolean searched = ConfigSearch.canChange(key, op, now, spec);
        Candidate present = new Candidate(Candidate.Route.NONE, op, now, Optional.empty(), 0, 0);
        Function<OpSpec, List<Candidate>> best = precision -> best(
                op.with(
                        op.input(),
                        Matmul.Operand.of(precision.inputs().get(1)),
                        op.output(),
                        Precision.passes(precision.fidelity())),
                now,
                spec,
                searched);
        List<Candidate> lossless = best.apply(spec);
        List<Change> changes = new ArrayList<>();
        lossless.stream()
                .limit(MAX_LOSSLESS)
                .forEach(each -> changes.add(ChangeWriter.of(Change.Kind.LOSSLESS, spec, spec, present, each)));

        // A second input with its own batches is an activation, and no weights.
        OpSpec narrower = op.hasBatchedWeights() ? spec : Precision.withNarrowerWeights(spec);
        Map<Change.Kind, OpSpec> precisions = new EnumMap<>(Map.of(
                Change.Kind.FIDELITY, Precision.withLowerFidelity(spec),
                Change.Kind.WEIGHTS, narrower,
                Change.Kind.BOTH, Precision.withLowerFidelity(narrower)));
        double bestLossless = lossless.getFirst().seconds();
        double bestSoFar = bestLossless;
        for (Map.Entry<Change.Kind, OpSpec> precision : precisions.entrySet()) {
            Candidate candidate = best.apply(precision.getValue()).getFirst();
            if (candidate.seconds() < BETTER * (precision.getKey() == Change.Kind.BOTH ? bestSoFar : bestLossless)) {
                changes.add(ChangeWriter.of(precision.getKey(), spec, precision.getValue(), present, candidate));
                bestSoFar = Math.min(bestSoFar, candidate.seconds());
            }
        }
        return new MatmulChanges(
                before,
                searched,
                changes.stream()
                        .filter(change -> change.share() >= MIN_SHARE)
                        .sorted(Comparator.comparingDouble(Change::share).reversed())
                        .toList());
    }

    /** Each route's best, where it beats all less intrusive ones, the fastest first. The present config is the last. */
    private static List<Candidate> best(Matmul op, Blocking now, OpSpec spec, boolean searched) {
        Map<Candidate.Route, Candidate> byRoute = new EnumMap<>(Candidate.Route.class);
        Map<Candidate.Route, Double> scores = new EnumMap<>(Candidate.Route.class);
        for (Candidate each : searched ? ConfigSearch.of(op, now, spec) : List.<Candidate>of()) {
            // Of nearly equal configs, take the one closest to the width that was best in most measurements.
            double score =
                    each.seconds() * (1 + 0.02 * Math.abs(Math.log(each.config().width() / 8.0)));
            if (score < scores.getOrDefault(each.route(), Double.MAX_VALUE)) {
                scores.put(each.route(), score);
                byRoute.put(each.route(), each);
            }
        }
        List<Candidate> best =
                new ArrayList<>(List.of(new Candidate(Candidate.Route.NONE, op, now, Optional.empty(), 0, 0)));
        for (Candidate each : byRoute.values()) {
            if (each.seconds() < BETTER * best.getLast().seconds()) {
                best.add(each);
            }
        }
        return best.reversed();
    }

    /** Where all batches' rows fit in the tiles of one, its config stays legal. */
    private static Optional<Change> reshape(Matmul op, Blocking now, OpSpec spec, double before) {
        Tensor input = spec.inputs().getFirst();
        Tensor output = spec.outputs().getFirst();
        if (op.batch() == 1
                || op.hasBatchedWeights()
                || now.fusesBatch()
                || input.batch() * input.logicalY() > input.y()) {
            return Optional.empty();
        }
        double after = MatmulModel.FITTED.seconds(op.withOneBatch(), now)
                + (input.bytes() + output.bytes()) / (RESHAPE_SPEED * op.chip().dramBytesPerSecond());
        return Optional.of(ChangeWriter.ofReshape(input, 1 - after / before))
                .filter(change -> change.share() >= MIN_SHARE);
    }
}
