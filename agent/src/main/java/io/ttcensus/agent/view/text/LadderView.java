package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.LadderJson;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.answers.SettingWarnings;
import io.ttcensus.census.compare.LadderAnswer.FamilyPrice;
import io.ttcensus.census.compare.LadderPrice;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** The results of {@code ttcensus ladder}: each row's round trip and cost per copy, and what batching each family saves. */
final class LadderView {
    /** More columns would not fit the line. The JSON has every depth. */
    private static final int MAX_DEPTH_COLUMNS = 6;

    private LadderView() {}

    static List<Block> of(Report report) {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : report.census().workloads()) {
            LadderJson ladder = report.ladderOf(workload);
            blocks.add(new Block.Heading(1, workload.title()));
            blocks.add(new Block.Paragraph(Notices.losses(workload)));
            SettingWarnings.cutNames(workload)
                    .ifPresent(warning -> blocks.add(new Block.Paragraph("Warning: " + warning)));
            ladder.rows()
                    .filter(rows -> !rows.isEmpty())
                    .ifPresent(rows -> blocks.addAll(List.of(means(rows), lines(rows))));
            ladder.price()
                    .ifPresent(
                            total -> ladder.familyPrices().ifPresent(families -> blocks.add(prices(families, total))));
            ladder.ladderSentences().orElse(List.of()).forEach(sentence -> blocks.add(new Block.Paragraph(sentence)));
        }
        return blocks;
    }

    private static Block prices(List<FamilyPrice> families, LadderPrice total) {
        return new TableOf<>(families)
                .text("family", FamilyPrice::family)
                .figure("rows priced", family -> family.pricedRows() + " of " + family.rows())
                .time("round trip", family -> family.price().map(LadderPrice::roundTripSeconds))
                .figure(
                        "descriptors/" + total.unit(),
                        family -> family.price()
                                .map(price -> Units.number(price.descriptors()))
                                .orElse("-"))
                .time("time/" + total.unit(), family -> family.price().map(LadderPrice::seconds))
                .figure(
                        "share",
                        family -> family.price().map(LadderPrice::share).orElse(OptionalDouble.empty()),
                        Units::percent)
                .figure(
                        "saves at most",
                        family -> family.price()
                                .map(LadderPrice::greatestSaving)
                                .map(saving -> Units.time(saving.seconds()) + " with " + saving.depth())
                                .orElse("-"))
                .build();
    }

    private static Block lines(List<LadderJson.OfRow> rows) {
        return new TableOf<>(rows)
                .text("family/function/tiles", row -> row.key().toString())
                .time("round trip", LadderJson.OfRow::roundTripSeconds)
                .time("±", LadderJson.OfRow::roundTripStandardError)
                .time("per copy", LadderJson.OfRow::perCopySeconds)
                .time("±", LadderJson.OfRow::perCopyStandardError)
                .figure("verdict", row -> row.verdict().label())
                .build();
    }

    private static Block means(List<LadderJson.OfRow> rows) {
        TableOf<LadderJson.OfRow> table =
                new TableOf<>(rows).text("mean of a bracket", row -> row.key().toString());
        rows.stream()
                .flatMap(row -> row.depths().stream().map(LadderJson.Depth::depth))
                .distinct()
                .sorted()
                .limit(MAX_DEPTH_COLUMNS)
                .forEach(depth -> table.time(
                        "depth " + depth,
                        row -> row.depths().stream()
                                .filter(each -> each.depth() == depth)
                                .map(LadderJson.Depth::meanSeconds)
                                .findFirst()));
        return table.build();
    }
}
