package io.ttcensus.agent.view.text;

import java.util.List;

/** A piece of a document, before it is laid out. Any of its text may be untrusted, and must be escaped. */
public sealed interface Block {
    /** Level 1 is a workload, and level 2 a part of one. */
    record Heading(int level, String text) implements Block {}

    record Paragraph(String text) implements Block {}

    record Bullets(List<Item> items) implements Block {}

    /** A bullet, with the bullets nested in it. */
    record Item(String text, List<String> below) {}

    /** Lines that must not be wrapped. They hold no text of the user's. */
    record Code(String text) implements Block {}

    record Table(List<Column> columns, List<List<String>> rows) implements Block {}

    /** Figures are right-aligned and never shortened. */
    record Column(String title, boolean isFigure) {}

    static Block bullets(List<String> items) {
        return new Bullets(items.stream().map(text -> new Item(text, List.of())).toList());
    }
}
