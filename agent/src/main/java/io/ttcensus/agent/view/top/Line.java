package io.ttcensus.agent.view.top;

import io.ttcensus.census.model.text.Names;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** One line of the screen. Whatever its text holds, it cannot act on the terminal. */
record Line(String text, Tone tone) {
    enum Tone {
        PLAIN,
        TITLE,
        HEADING,
        WARNING,
        FAULT
    }

    static Line plain(String text) {
        return new Line(text, Tone.PLAIN);
    }

    AttributedString styled(int columns, boolean colour) {
        AttributedStyle style = switch (colour ? tone : Tone.PLAIN) {
            case PLAIN -> AttributedStyle.DEFAULT;
            case TITLE -> AttributedStyle.INVERSE;
            case HEADING -> AttributedStyle.BOLD;
            case WARNING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
            case FAULT -> AttributedStyle.BOLD.foreground(AttributedStyle.RED);
        };
        AttributedString whole = new AttributedString(Names.printable(text));
        String shown =
                whole.columnLength() > columns ? whole.columnSubSequence(0, columns - 1) + "…" : whole.toString();
        return new AttributedString(shown + (tone == Tone.TITLE ? " ".repeat(columns) : ""), style)
                .columnSubSequence(0, columns);
    }
}
