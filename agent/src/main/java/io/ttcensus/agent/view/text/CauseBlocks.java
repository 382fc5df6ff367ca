package io.ttcensus.agent.view.text;

import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.OpLimits;
import io.ttcensus.census.limits.VariantAnswer;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The limits, the causes and the levers as blocks. */
final class CauseBlocks {
    private static final int LEVERS_FIRST = 3;
    private static final int VARIANTS_OF_A_LEVER = 2;
    private static final int VARIANTS_SHOWN = 10;

    private CauseBlocks() {}

    static List<Block> lead(Answers answers) {
        Optional<String> causes = Optional.of(answers.causes())
                .filter(known -> known.areKnown() && !known.shares().isEmpty())
                .map(known -> "Causes: " + known.summary() + ".");
        return Stream.of(answers.limitSentence(), causes)
                .flatMap(Optional::stream)
                .<Block>map(Block.Paragraph::new)
                .toList();
    }

    /** The first few levers list more of their variants than the rest. Without a limit, all list every variant. */
    static List<Block> levers(Answers answers, int maxRows) {
        List<Lever> levers = answers.leversWorthShowing();
        boolean all = maxRows == Integer.MAX_VALUE;
        List<Block.Item> items = new ArrayList<>();
        for (Lever lever : levers.subList(0, Math.min(maxRows, levers.size()))) {
            int shown = all ? maxRows : items.size() < LEVERS_FIRST ? VARIANTS_OF_A_LEVER : 1;
            List<String> variants = new ArrayList<>(lever.variants().stream()
                    .limit(shown)
                    .map(each -> each.description() + ": " + each.measures())
                    .toList());
            if (lever.variants().size() > shown) {
                variants.add(variants.removeLast() + "; and "
                        + Units.count(lever.variants().size() - shown, "more variant"));
            }
            String price = answers.priceOf(lever);
            items.add(new Block.Item(
                    Character.toUpperCase(price.charAt(0)) + price.substring(1) + ". " + lever.advice(), variants));
        }
        List<Block> blocks = new ArrayList<>(List.of(
                new Block.Heading(2, "What to fix, by saving"),
                answers.whyNoLever().<Block>map(Block.Paragraph::new).orElse(new Block.Outline(items))));
        blocks.addAll(CensusBlocks.more(levers.size() - maxRows, "smaller lever"));
        return blocks;
    }

    static List<Block> causes(Answers answers, int maxRows) {
        Causes causes = answers.causes();
        if (!causes.areKnown()) {
            return List.of();
        }
        List<Block> blocks = new ArrayList<>();
        if (!causes.shares().isEmpty()) {
            blocks.add(new Block.Heading(2, answers.chips().areSeveral() ? "Causes, summed over all chips" : "Causes"));
            blocks.add(new TableOf<>(causes.shares())
                    .text("cause", each -> each.cause().label())
                    .figure("time", each -> Units.time(each.time()))
                    .figure("share", each -> Units.percent(each.share()))
                    .text("meaning", each -> each.cause().meaning)
                    .build());
        }
        causes.notes().forEach(note -> blocks.add(new Block.Paragraph(note)));
        List<VariantAnswer> variants = causes.variants().stream()
                .sorted(Comparator.comparing(
                                (VariantAnswer each) -> each.total().time())
                        .thenComparingDouble(
                                each -> each.limits().map(OpLimits::seconds).orElse(0.0)
                                        * (double) each.total().plainOps())
                        .reversed())
                .toList();
        int shown = CensusBlocks.shown(maxRows, VARIANTS_SHOWN);
        blocks.add(new Block.Heading(2, "Variants"));
        blocks.add(new Block.Outline(variants.stream()
                .limit(shown)
                .map(each -> new Block.Item(
                        each.opName() + ": " + each.description(),
                        List.of((each.total().ops() == 0
                                        ? ""
                                        : Column.SHARE.text(each.total(), answers.basis()) + " of the time, "
                                                + each.cause().label() + ": ")
                                + each.measures())))
                .toList()));
        blocks.addAll(CensusBlocks.more(variants.size() - shown, "cheaper variant"));
        return blocks;
    }
}
