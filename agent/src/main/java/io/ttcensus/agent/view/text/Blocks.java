package io.ttcensus.agent.view.text;

import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;

/** A document that is being built, whose lists show at most {@code maxRows} items. */
record Blocks(List<Block> all, int maxRows) {
    Blocks(int maxRows) {
        this(new ArrayList<>(), maxRows);
    }

    void add(Block block) {
        all.add(block);
    }

    void heading(String text) {
        add(new Block.Heading(2, text));
    }

    void paragraph(String text) {
        add(new Block.Paragraph(text));
    }

    /** The first {@code shown} items, and a line for the rest. */
    void bullets(List<String> items, int shown, String noun) {
        if (!items.isEmpty()) {
            add(Block.bullets(items.stream().limit(shown).toList()));
        }
        more(items.size() - shown, noun);
    }

    /** How many items a short list shows: at most {@code few}, unless the user has asked for all rows. */
    int shown(int few) {
        return showsAll() ? maxRows : Math.min(maxRows, few);
    }

    boolean showsAll() {
        return maxRows == Integer.MAX_VALUE;
    }

    /** A line that says how much was left out, if anything was. */
    void more(long count, String noun) {
        if (count > 0) {
            paragraph("and " + Units.count(count, noun) + ", which --rows 0 shows");
        }
    }
}
