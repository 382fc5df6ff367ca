package io.ttcensus.agent.view.text;

import io.ttcensus.census.model.text.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Lays blocks out for a terminal, within 100 columns unless told otherwise. */
public final class PlainText {
    private static final int USUAL_WIDTH = 100;
    private static final String GAP = "  ";
    private static final int NARROWEST = 8;

    private final int lineWidth;
    private final StringBuilder out = new StringBuilder();

    private PlainText(int lineWidth) {
        this.lineWidth = lineWidth;
    }

    public static String of(List<Block> blocks) {
        return of(blocks, USUAL_WIDTH);
    }

    public static String of(List<Block> blocks, int lineWidth) {
        PlainText text = new PlainText(lineWidth);
        Block previous = null;
        for (Block block : blocks) {
            boolean runsOn = previous instanceof Block.Heading
                    || block instanceof Block.Code
                    || (previous instanceof Block.Paragraph && block instanceof Block.Paragraph);
            if (previous != null && (!runsOn || block instanceof Block.Heading)) {
                text.out.append('\n');
            }
            text.add(block);
            previous = block;
        }
        return text.out.toString();
    }

    private void add(Block block) {
        switch (block) {
            case Block.Heading heading -> {
                String title = shorten(Names.printable(heading.text()), lineWidth);
                out.append(title)
                        .append('\n')
                        .append((heading.level() == 1 ? "=" : "-").repeat(width(title)))
                        .append('\n');
            }
            case Block.Paragraph paragraph -> wrap("", paragraph.text());
            case Block.Bullets bullets ->
                bullets.items().forEach(item -> {
                    wrap("- ", item.text());
                    item.below().forEach(line -> wrap("  - ", line));
                });
            case Block.Code code -> out.append(code.text().indent(4));
            case Block.Table table -> add(table);
        }
    }

    private void wrap(String lead, String text) {
        StringBuilder line = new StringBuilder(lead);
        boolean first = true;
        // A figure stays on one line with its unit.
        for (String whole : Names.printable(text).split(" (?![fpnµm]?s\\b)", -1)) {
            String word = shorten(whole, lineWidth - lead.length());
            if (!first && width(line.toString()) + 1 + width(word) > lineWidth) {
                out.append(line).append('\n');
                line = new StringBuilder(" ".repeat(lead.length()));
                first = true;
            }
            line.append(first ? "" : " ").append(word);
            first = false;
        }
        out.append(line).append('\n');
    }

    private void add(Block.Table table) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(table.columns().stream().map(Block.Column::title).toList());
        table.rows().forEach(row -> lines.add(row.stream().map(Names::printable).toList()));
        int[] widths = widths(table.columns(), lines);
        for (List<String> cells : lines) {
            StringJoiner line = new StringJoiner(GAP);
            for (int i = 0; i < widths.length; i++) {
                String cell = shorten(cells.get(i), widths[i]);
                String padding = " ".repeat(widths[i] - width(cell));
                line.add(table.columns().get(i).isFigure() ? padding + cell : cell + padding);
            }
            out.append(line.toString().stripTrailing()).append('\n');
        }
    }

    /** Narrows the widest text column first, until the table fits. */
    private int[] widths(List<Block.Column> columns, List<List<String>> lines) {
        int[] widths = IntStream.range(0, columns.size())
                .map(i -> lines.stream()
                        .mapToInt(line -> width(line.get(i)))
                        .max()
                        .orElse(0))
                .toArray();
        for (int over = IntStream.of(widths).sum() + GAP.length() * (widths.length - 1) - lineWidth; over > 0; over--) {
            IntStream.range(0, widths.length)
                    .filter(i -> !columns.get(i).isFigure() && widths[i] > NARROWEST)
                    .boxed()
                    .max(Comparator.comparingInt(i -> widths[i]))
                    .ifPresent(widest -> widths[widest]--);
        }
        return widths;
    }

    /** Drops the middle, since long names mostly differ at their ends. */
    private static String shorten(String text, int maxWidth) {
        if (width(text) <= maxWidth) {
            return text;
        }
        int[] characters = text.codePoints().toArray();
        int head = 0;
        int tail = characters.length;
        for (int left = maxWidth - 1; ; ) {
            boolean fromHead = head <= characters.length - tail;
            left -= WCWidth.wcwidth(characters[fromHead ? head : tail - 1]);
            if (left < 0) {
                return new String(characters, 0, head) + "…" + new String(characters, tail, characters.length - tail);
            }
            head += fromHead ? 1 : 0;
            tail -= fromHead ? 0 : 1;
        }
    }

    private static int width(String text) {
        return text.codePoints().map(WCWidth::wcwidth).sum();
    }
}
