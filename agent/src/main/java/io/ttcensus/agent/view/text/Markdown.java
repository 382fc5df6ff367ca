package io.ttcensus.agent.view.text;

import io.ttcensus.census.model.text.Names;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lays blocks out as GitHub's Markdown, escaped so that no name is read as markup. */
public final class Markdown {
    /** What could start markup, a link, a mention, an emoji or a formula. An underscore inside a word cannot. */
    private static final Pattern SPECIAL = Pattern.compile(
            "[\\\\`*\\[\\]<>|~&#$]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|^[-+=]|(?<=^\\d{1,9})[.)](?= )|:(?=\\S*[:/])|(?<=www)\\.");

    private Markdown() {}

    public static String of(List<Block> blocks) {
        return blocks.stream().map(Markdown::of).collect(Collectors.joining("\n"));
    }

    private static String of(Block block) {
        return switch (block) {
            case Block.Heading heading -> "#".repeat(heading.level() + 1) + " " + escape(heading.text()) + "\n";
            case Block.Paragraph paragraph -> escape(paragraph.text()) + "\n";
            case Block.Bullets bullets ->
                bullets.items().stream()
                        .map(item -> "- " + escape(item.text()) + "\n"
                                + of(Block.bullets(item.below())).indent(2))
                        .collect(Collectors.joining());
            case Block.Code code -> "```python\n" + code.text() + "```\n";
            case Block.Table table ->
                line(table.columns().stream().map(column -> escape(column.title())))
                        + line(table.columns().stream().map(column -> column.isFigure() ? "--:" : "---"))
                        + table.rows().stream()
                                .map(row -> line(row.stream().map(Markdown::escape)))
                                .collect(Collectors.joining());
        };
    }

    private static String line(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String escape(String text) {
        // A backslash does not stop a mention, but an invisible joiner after the sign does.
        return SPECIAL.matcher(Names.printable(text).strip())
                .replaceAll("\\\\$0")
                .replace("@", "@&#8288;");
    }
}
