package io.ttcensus.census.compare;

import io.ttcensus.census.advice.Remedy;
import io.ttcensus.census.limits.Blocking;
import io.ttcensus.census.limits.Matmul;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/**
 * What the baseline's report would have promised for a change of one variant, beside what it saved. Both are for one op.
 *
 * @param isUpperBound if the price is that of removing the op's cause, and not the matmul model's for this very change
 */
public record Price(double pricedSeconds, boolean isUpperBound, double savedSeconds) {
    /** None where nothing was changed, or nothing was promised for it. */
    static Optional<Price> of(Pair pair, Hardware baseChip) {
        if (pair.whatChanged().filter(text -> !text.equals(Pair.UNKNOWN_CHANGE)).isEmpty()) {
            return Optional.empty();
        }
        OpSpec was = pair.before().spec().orElseThrow().with(baseChip, OpSpec.Observed.NOTHING);
        OpSpec is = pair.after().spec().orElseThrow().with(baseChip, OpSpec.Observed.NOTHING);
        VariantAnswer variant = VariantAnswer.of(pair.key(), was, pair.before().total());
        double seconds = variant.total().meanSeconds();
        double saved = seconds - pair.after().total().meanSeconds();
        Optional<Double> ratio = Matmul.of(pair.key(), was)
                .filter(_ -> MatmulModel.explains(variant.modelSeconds().orElseThrow(), seconds))
                .flatMap(before -> Matmul.of(pair.key(), is)
                        .map(after -> MatmulModel.FITTED.timeRatio(
                                before, Blocking.of(before, was), after, Blocking.of(after, is))))
                .filter(known -> known != 1);
        if (ratio.isPresent()) {
            return Optional.of(new Price(seconds * (1 - ratio.get()), false, saved));
        }
        return Remedy.of(variant).stream()
                .filter(remedy -> !remedy.isModelled() && saved > 0)
                .findFirst()
                .map(remedy -> new Price(remedy.share() * seconds, true, saved));
    }

    /** "saved 70.67 µs an op, priced at 81.20 µs". */
    public String phrase() {
        String outcome = savedSeconds >= 0 ? "saved %s an op" : "lost %s an op";
        String price = isUpperBound ? "priced at most %s" : pricedSeconds >= 0 ? "priced at %s" : "modelled to lose %s";
        return (outcome + ", " + price)
                .formatted(Units.time(Math.abs(savedSeconds)), Units.time(Math.abs(pricedSeconds)));
    }
}
