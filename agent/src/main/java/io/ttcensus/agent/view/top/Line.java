package io.ttcensus.agent.view.top;

import io.ttcensus.census.model.text.Names;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** One line of the screen. Control characters in its text are escaped, so it cannot act on the terminal. */
record Line(String text, AttributedStyle style) {
    static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
    static final AttributedStyle TITLE = AttributedStyle.INVERSE;
    static final AttributedStyle HEADING = AttributedStyle.BOLD;
    static final AttributedStyle WARNING = PLAIN.foreground(AttributedStyle.YELLOW);
    static final AttributedStyle FAULT = HEADING.foreground(AttributedStyle.RED);

    static Line plain(String text) {
        return new Line(text, PLAIN);
    }

    AttributedString styled(int columns, boolean colour) {
        AttributedString whole = new AttributedString(Names.printable(text));
        String shown =
                whole.columnLength() > columns ? whole.columnSubSequence(0, columns - 1) + "…" : whole.toString();
        return new AttributedString(shown + (style.equals(TITLE) ? " ".repeat(columns) : ""), colour ? style : PLAIN)
                .columnSubSequence(0, columns);
    }
}
