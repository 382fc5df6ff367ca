package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.FitDiagnosis;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The fits as blocks: how much they explain, their lines, and why some are not trusted. */
final class FitBlocks {
    private static final int DIAGNOSES_SHOWN = 5;

    private FitBlocks() {}

    private record Fitted(String name, Tally total, Fit fit, List<Row> rows) {
        static Fitted of(Group group) {
            return new Fitted(group.name(), group.total(), group.fit(), group.rows());
        }

        Optional<Fit.Line> line() {
            return fit.line();
        }
    }

    static List<Block> of(Answers answers, Optional<Report.Splitting> splitting, int maxRows) {
        List<Fitted> families = CensusBlocks.costliestFirst(
                answers.families().stream()
                        .map(family -> new Fitted(family.name(), family.total(), family.fit(), family.rows()))
                        .toList(),
                Fitted::total);
        Optional<List<Group>> split = splitting.map(each -> each.groupsOf(answers.workload()));
        String columns =
                splitting.map(each -> String.join(", ", each.columns())).orElse("");

        List<Block> blocks = new ArrayList<>(List.of(new Block.Heading(2, "Fits")));
        answers.goodShareByFamily()
                .ifPresent(share -> blocks.add(new Block.Paragraph("Explained by a good fit: " + Units.percent(share)
                        + " of clean time by family, "
                        + Units.percent(Group.goodShare(answers.functions()).orElseThrow()) + " by function"
                        + split.map(groups -> ", "
                                        + Units.percent(Group.goodShare(groups).orElse(0)) + " split by " + columns)
                                .orElse("")
                        + ".")));
        blocks.addAll(lines("family", families, maxRows));
        blocks.addAll(lines(
                "family/function",
                answers.functionsOfMixedFamilies().stream().map(Fitted::of).toList(),
                maxRows));
        split.ifPresent(groups -> blocks.addAll(
                lines("split by " + columns, groups.stream().map(Fitted::of).toList(), maxRows)));

        List<String> diagnoses = families.stream()
                .flatMap(family -> FitDiagnosis.of(family.fit(), family.rows()).stream()
                        .map(diagnosis ->
                                family.name() + " (" + family.fit().verdict().label() + "): " + diagnosis.reason() + " "
                                        + diagnosis.remedy()))
                .toList();
        int shown = CensusBlocks.shown(maxRows, DIAGNOSES_SHOWN);
        if (!diagnoses.isEmpty()) {
            blocks.add(new Block.Bullets(diagnoses.stream().limit(shown).toList()));
        }
        blocks.addAll(CensusBlocks.more(diagnoses.size() - shown, "more such note"));
        return blocks;
    }

    private static List<Block> lines(String title, List<Fitted> all, int maxRows) {
        List<Fitted> drawn = CensusBlocks.costliestFirst(all, Fitted::total).stream()
                .filter(each -> each.line().isPresent())
                .toList();
        if (drawn.isEmpty()) {
            return List.of();
        }
        Block table = new TableOf<>(drawn.stream().limit(maxRows).toList())
                .text(title, Fitted::name)
                .figure("fixed", each -> Units.time(each.line().orElseThrow().fixedSeconds()))
                .figure("±", each -> error(each, Fit.StandardErrors::fixedSeconds))
                .figure("per tile", each -> Units.time(each.line().orElseThrow().perTileSeconds()))
                .figure("±", each -> error(each, Fit.StandardErrors::perTileSeconds))
                .figure(
                        "worst row",
                        each -> Units.percent(each.line().orElseThrow().worstError()))
                .figure("verdict", each -> each.fit().verdict().label())
                .build();
        return Stream.concat(Stream.of(table), CensusBlocks.more(drawn.size() - maxRows, "more line").stream())
                .toList();
    }

    private static String error(Fitted fitted, ToDoubleFunction<Fit.StandardErrors> which) {
        return fitted.line()
                .flatMap(Fit.Line::standardErrors)
                .map(errors -> Units.time(which.applyAsDouble(errors)))
                .orElse("");
    }
}
