package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Key;
import java.util.List;
import java.util.OptionalDouble;

/** A lever. Each of its variants is named by its row and its description, under which that row has its figures. */
record LeverJson(
        String lever,
        String target,
        double savingSeconds,
        OptionalDouble savingSecondsPerToken,
        String advice,
        OptionalDouble shareOfToken,
        Lever.Basis basis,
        String price,
        boolean trifle,
        List<VariantName> variants) {
    record VariantName(@JsonUnwrapped Key key, String description) {}

    static LeverJson of(Lever lever, Answers answers) {
        return new LeverJson(
                lever.kind().label(),
                lever.target(),
                lever.saving().seconds(),
                lever.saving().secondsPerToken(),
                lever.advice(),
                lever.shareOfToken(answers.chipPace()),
                lever.basis(),
                answers.priceOf(lever),
                answers.isNegligible(lever),
                lever.variants().stream()
                        .map(each -> new VariantName(each.key(), each.description()))
                        .toList());
    }
}
