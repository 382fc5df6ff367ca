package io.ttcensus.agent.view.top;

import io.ttcensus.census.model.text.Names;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** One line of the screen. Control characters in its text are escaped, so it cannot act on the terminal. */
record Line(String text, Style style) {
    enum Style {
        PLAIN,
        TITLE,
        HEADING,
        WARNING,
        FAULT
    }

    static Line plain(String text) {
        return new Line(text, Style.PLAIN);
    }

    AttributedString styled(int columns, boolean colour) {
        AttributedStyle attributes = switch (colour ? style : Style.PLAIN) {
            case PLAIN -> AttributedStyle.DEFAULT;
            case TITLE -> AttributedStyle.INVERSE;
            case HEADING -> AttributedStyle.BOLD;
            case WARNING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
            case FAULT -> AttributedStyle.BOLD.foreground(AttributedStyle.RED);
        };
        AttributedString whole = new AttributedString(Names.printable(text));
        String shown =
                whole.columnLength() > columns ? whole.columnSubSequence(0, columns - 1) + "…" : whole.toString();
        return new AttributedString(shown + (style == Style.TITLE ? " ".repeat(columns) : ""), attributes)
                .columnSubSequence(0, columns);
    }
}
