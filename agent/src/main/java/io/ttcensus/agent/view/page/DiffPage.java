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
import java.util.function.DoubleUnaryOperator;

/** A comparison as one file without scripts, with a waterfall from each old total to the new. */
public final class DiffPage {
    private DiffPage() {}

    /** A bar between two times, in seconds. A total's bar starts at the left edge. */
    private record Bar(String name, String figure, String kind, double from, double to) {}

    public static String of(Comparison comparison) {
        ComparisonView view = new ComparisonView(comparison);
        Markup html = Markup.root("html", "lang", "en");
        Markup head = html.add("head");
        head.add(
                "meta",
                "http-equiv",
                "Content-Security-Policy",
                "content",
                "default-src 'none'; style-src 'unsafe-inline'");
        head.add("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
        head.add("title").text("ttcensus diff: " + (comparison.passed() ? "PASS" : "FAIL"));
        head.add("style").text(Assets.read("theme.css") + Assets.read("diff.css"));
        Markup main = html.add("body").add("main");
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
        return "<!doctype html>\n" + html.write("html");
    }

    private static void waterfall(Markup parent, Total total) {
        List<Bar> bars = new ArrayList<>(
                List.of(new Bar("base", Units.time(total.baseSeconds()), "total", 0, total.baseSeconds())));
        List<Contribution> largest = total.largest(ComparisonView.MAX_CONTRIBUTIONS);
        for (Contribution part : largest) {
            double from = bars.getLast().to;
            bars.add(new Bar(
                    part.name(),
                    part.extra(),
                    part.extraSeconds() > 0 ? "up" : "down",
                    from,
                    from + part.extraSeconds()));
        }
        if (largest.size() < total.contributions().size()) {
            double rest = total.newSeconds() - bars.getLast().to;
            bars.add(new Bar(
                    "all others",
                    (rest < 0 ? "-" : "+") + Units.time(Math.abs(rest)),
                    rest > 0 ? "up" : "down",
                    bars.getLast().to,
                    total.newSeconds()));
        }
        bars.add(new Bar("new", Units.time(total.newSeconds()), "total", 0, total.newSeconds()));
        DoubleSummaryStatistics ends = bars.stream().mapToDouble(Bar::to).summaryStatistics();
        // On an axis from zero, a change of 1% would be too small to see.
        double left = Math.max(0, ends.getMin() - (ends.getMax() - ends.getMin()));
        double start = left == ends.getMax() ? 0 : left;
        DoubleUnaryOperator percent = seconds -> 100 * (Math.max(seconds, start) - start) / (ends.getMax() - start);
        Markup list = parent.add("ol", "class", "waterfall");
        for (Bar bar : bars) {
            Markup line = list.add("li", "class", bar.kind);
            double from = percent.applyAsDouble(Math.min(bar.from, bar.to));
            double to = percent.applyAsDouble(Math.max(bar.from, bar.to));
            line.add("span").text(bar.name);
            line.add("span")
                    .add(
                            "i",
                            "style",
                            String.format(Locale.ROOT, "margin-left: %.2f%%; width: %.2f%%", from, to - from));
            line.add("span").text(bar.figure);
        }
        if (start > 0) {
            parent.add("p", "class", "note").text("The bars start at " + Units.time(start) + ".");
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
