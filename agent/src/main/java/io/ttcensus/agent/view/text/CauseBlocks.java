package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.text.Units;
import java.util.Comparator;
import java.util.List;

/** The limits, the causes and the levers as blocks. */
final class CauseBlocks {
    private static final int VARIANTS_SHOWN = 10;

    private CauseBlocks() {}

    static void lead(Answers answers, Blocks out) {
        answers.limitSentence().ifPresent(out::paragraph);
        if (answers.causes().areKnown() && !answers.causes().shares().isEmpty()) {
            out.paragraph("Causes: " + answers.causes().summary() + ".");
        }
    }

    static void causes(Answers answers, Blocks out) {
        Causes causes = answers.causes();
        if (!causes.areKnown()) {
            return;
        }
        if (!causes.shares().isEmpty()) {
            out.heading(answers.chips().areSeveral() ? "Causes, summed over all chips" : "Causes");
            out.add(new TableOf<>(causes.shares())
                    .text("cause", each -> each.cause().label())
                    .figure("time", each -> Units.time(each.time()))
                    .figure("share", each -> Units.percent(each.share()))
                    .text("meaning", each -> each.cause().meaning)
                    .build());
        }
        causes.notes().forEach(out::paragraph);
        List<VariantAnswer> variants = causes.variants().stream()
                .sorted(Comparator.comparing(
                                (VariantAnswer each) -> each.total().time())
                        .thenComparingDouble(
                                each -> each.limits().map(OpLimits::seconds).orElse(0.0)
                                        * (double) each.total().plainOps())
                        .reversed())
                .toList();
        int shown = out.shown(VARIANTS_SHOWN);
        out.heading("Variants");
        out.add(new Block.Bullets(variants.stream()
                .limit(shown)
                .map(each -> new Block.Item(
                        each.opName() + ": " + each.description(),
                        List.of((each.total().ops() == 0
                                        ? ""
                                        : Column.SHARE.text(each.total(), answers.basis()) + " of the time, "
                                                + each.cause().label() + ": ")
                                + each.measures())))
                .toList()));
        out.more(variants.size() - shown, "cheaper variant");
    }
}
