package io.ttcensus.agent.view.text;

import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The levers and their changes as blocks. The first few lead the report. */
final class LeverBlocks {
    private static final int LEVERS_FIRST = 3;
    private static final int LINES_OF_A_LEVER = 2;

    private LeverBlocks() {}

    static void first(Answers answers, Blocks out) {
        List<Lever> levers = answers.leversWorthShowing().stream()
                .limit(Math.min(out.maxRows(), LEVERS_FIRST))
                .toList();
        out.heading("What to fix, by saving");
        answers.whyNoLever()
                .ifPresentOrElse(out::paragraph, () -> out.add(bullets(levers, LINES_OF_A_LEVER, answers, out)));
    }

    /** The other levers, and then the code of every change. */
    static void rest(Answers answers, Blocks out) {
        List<Lever> all = answers.leversWorthShowing();
        List<Lever> levers = all.stream().limit(out.maxRows()).toList();
        List<Lever.Offer> offers =
                levers.stream().flatMap(lever -> lever.changes().stream()).toList();
        List<Lever.Offer> shown = offers.stream()
                .filter(offer -> offer.isBest() || out.showsAll())
                .limit(out.maxRows())
                .toList();
        if (!shown.isEmpty()) {
            out.heading("Changes to paste");
            for (Lever.Offer offer : shown) {
                out.paragraph(line(offer, answers)
                        + (offer.change().changesOutput() ? ". It changes the model's output." : "."));
                out.add(new Block.Code(offer.change().code().get()));
            }
            out.more(offers.size() - shown.size(), "other change");
        }
        if (levers.size() > LEVERS_FIRST) {
            out.heading("More to fix");
            out.add(bullets(levers.subList(LEVERS_FIRST, levers.size()), 1, answers, out));
        }
        out.more(all.size() - out.maxRows(), "smaller lever");
    }

    private static Block bullets(List<Lever> levers, int few, Answers answers, Blocks out) {
        int shown = out.showsAll() ? out.maxRows() : few;
        List<Block.Item> items = new ArrayList<>();
        for (Lever lever : levers) {
            Stream<String> all = lever.changes().isEmpty()
                    ? lever.variants().stream().map(each -> each.description() + ": " + each.measures())
                    : lever.changes().stream().filter(Lever.Offer::isBest).map(offer -> line(offer, answers));
            List<String> lines = new ArrayList<>(all.limit(shown).toList());
            if (lever.variants().size() > shown) {
                lines.add(lines.removeLast() + "; and "
                        + Units.count(lever.variants().size() - shown, "more variant"));
            }
            String price = answers.priceOf(lever);
            items.add(new Block.Item(
                    Character.toUpperCase(price.charAt(0)) + price.substring(1) + ". " + lever.advice(), lines));
        }
        return new Block.Bullets(items);
    }

    private static String line(Lever.Offer offer, Answers answers) {
        return offer.variant().description() + ": " + answers.sentenceOf(offer);
    }
}
