package io.ttcensus.agent.view.text;

import java.util.List;

/** A piece of a document, before it is laid out. Any of its text may be untrusted, and must be escaped. */
public sealed interface Block {
    /** Level 1 is a workload, and level 2 a part of one. */
    record Heading(int level, String text) implements Block {}

    record Paragraph(String text) implements Block {}

    record Bullets(List<String> items) implements Block {}

    /** Bullets with nested bullets. */
    record Outline(List<Item> items) implements Block {}

    record Item(String text, List<String> below) {}

    record Table(List<Column> columns, List<List<String>> rows) implements Block {}

    /** Figures are right-aligned and never shortened. */
    record Column(String title, boolean isFigure) {}
}
