package io.ttcensus.agent.view.page;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.agent.view.text.Block;
import io.ttcensus.agent.view.text.ComparisonView;
import io.ttcensus.agent.view.text.LatencyBlocks;
import io.ttcensus.agent.view.text.Markup;
import io.ttcensus.census.compare.Contribution;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Total;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;

/** A comparison as one file without scripts, with a waterfall from each old total to the new. */
public final class DiffPage {
    private DiffPage() {}

    /** A bar between two times, in seconds. */
    private record Bar(String name, String figure, String kind, double from, double to) {}

    /** A link above the comparison. With a {@code file}, it is a download of that name. */
    public record Link(String text, String address, Optional<String> file) {
        public static Link to(String text, String address) {
            return new Link(text, address, Optional.empty());
        }
    }

    public static String of(Comparison comparison, List<Link> links) {
        return document(comparison.passed() ? "PASS" : "FAIL", links, main -> fill(main, comparison));
    }

    public static String ofRefusal(String reason, List<Link> links) {
        return document("refused", links, main -> {
            Markup section = main.add("section", "class", "failed");
            section.add("p").text("These cannot be compared.");
            section.add("p").text("The reason: " + reason + ".");
        });
    }

    private static String document(String outcome, List<Link> links, Consumer<Markup> content) {
        Markup html = Markup.root("html", "lang", "en");
        Markup head = html.add("head");
        head.add(
                "meta",
                "http-equiv",
                "Content-Security-Policy",
                "content",
                "default-src 'none'; style-src 'unsafe-inline'; img-src data:");
        head.add("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
        head.add("meta", "name", "color-scheme", "content", "light dark");
        head.add("link", "rel", "icon", "href", "data:,");
        head.add("title").text("ttcensus diff: " + outcome);
        head.add("style").text(Assets.read("theme.css") + Assets.read("diff.css"));
        Markup main = html.add("body").add("main");
        if (!links.isEmpty()) {
            Markup nav = main.add("nav");
            links.forEach(link -> link.file
                    .map(name -> nav.add("a", "href", link.address, "download", name))
                    .orElseGet(() -> nav.add("a", "href", link.address))
                    .text(link.text));
        }
        content.accept(main);
        return "<!doctype html>\n" + html.write("html");
    }

    private static void fill(Markup main, Comparison comparison) {
        ComparisonView view = new ComparisonView(comparison);
        Markup opening = main.add("section", "class", comparison.passed() ? "passed" : "failed");
        view.opening().forEach(block -> add(opening, block));
        for (Diff diff : comparison.diffs()) {
            Markup section = main.add("section");
            List<Block> blocks = view.of(diff);
            blocks.stream().limit(2).forEach(block -> add(section, block));
            diff.total().ifPresent(total -> waterfall(section, total));
            blocks.stream().skip(2).forEach(block -> add(section, block));
            LatencyBlocks.changes(comparison.latencyOf(diff)).forEach(block -> add(section, block));
        }
        Markup sources = main.add("section");
        view.sources().forEach(block -> add(sources, block));
    }

    /** The totals are drawn from zero. On that scale a change of 1% could not be seen, so the changes have their own. */
    private static void waterfall(Markup parent, Total total) {
        draw(
                parent,
                "totals",
                List.of(
                        new Bar("base", Units.time(total.baseSeconds()), "total", 0, total.baseSeconds()),
                        new Bar("new", Units.time(total.newSeconds()), "total", 0, total.newSeconds())));
        List<Bar> bars = new ArrayList<>();
        List<Contribution> largest = total.largest(ComparisonView.MAX_CONTRIBUTIONS);
        double reached = 0;
        for (Contribution part : largest) {
            bars.add(change(part.name(), reached, part.extraSeconds()));
            reached += part.extraSeconds();
        }
        double whole = total.newSeconds() - total.baseSeconds();
        if (largest.size() < total.contributions().size()) {
            bars.add(change("all others", reached, whole - reached));
        }
        if (!bars.isEmpty()) {
            bars.add(change("in all", 0, whole));
            parent.add("p", "class", "note").text("What changed, on a scale of its own:");
            draw(parent, "changes", bars);
        }
    }

    private static Bar change(String name, double from, double seconds) {
        return new Bar(
                name,
                (seconds < 0 ? "-" : "+") + Units.time(Math.abs(seconds)),
                seconds > 0 ? "up" : "down",
                from,
                from + seconds);
    }

    private static void draw(Markup parent, String kind, List<Bar> bars) {
        DoubleSummaryStatistics ends = bars.stream()
                .flatMapToDouble(bar -> DoubleStream.of(bar.from, bar.to))
                .summaryStatistics();
        double percentPerSecond = ends.getMax() > ends.getMin() ? 100 / (ends.getMax() - ends.getMin()) : 0;
        Markup list = parent.add("ol", "class", "waterfall " + kind);
        for (Bar bar : bars) {
            Markup line = list.add("li", "class", bar.kind);
            line.add("span").text(bar.name);
            line.add("span")
                    .add(
                            "i",
                            "style",
                            String.format(
                                    Locale.ROOT,
                                    "margin-left: %.2f%%; width: %.2f%%",
                                    percentPerSecond * (Math.min(bar.from, bar.to) - ends.getMin()),
                                    percentPerSecond * Math.abs(bar.to - bar.from)));
            line.add("span").text(bar.figure);
        }
    }

    private static void add(Markup parent, Block block) {
        switch (block) {
            case Block.Heading heading -> parent.add("h2").text(heading.text());
            case Block.Paragraph paragraph -> parent.add("p").text(paragraph.text());
            case Block.Code code -> parent.add("pre").text(code.text());
            case Block.Bullets bullets -> {
                Markup list = parent.add("ul");
                bullets.items().forEach(item -> list.add("li").text(item.text()));
            }

            case Block.Table table -> {
                Markup element = parent.add("div", "class", "scroller").add("table");
                addRow(
                        element,
                        "th",
                        table,
                        table.columns().stream().map(Block.Column::title).toList());
                table.rows().forEach(row -> addRow(element, "td", table, row));
            }
        }
    }

    private static void addRow(Markup parent, String tag, Block.Table table, List<String> cells) {
        Markup row = parent.add("tr");
        for (int i = 0; i < cells.size(); i++) {
            row.add(tag, "class", table.columns().get(i).isFigure() ? "" : "text")
                    .text(cells.get(i));
        }
    }
}
