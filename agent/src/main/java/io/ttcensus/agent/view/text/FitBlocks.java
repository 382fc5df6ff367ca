package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.FitDiagnosis;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.model.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The fits as blocks: how much they explain, their lines, and why some are not trusted. */
final class FitBlocks {
    private static final int DIAGNOSES_SHOWN = 5;

    private FitBlocks() {}

    static void of(Answers answers, Optional<Report.Splitting> splitting, Blocks out) {
        List<Family> families = CensusBlocks.costliestFirst(answers.families(), Family::rows);
        Optional<List<Group>> split = splitting.map(each -> each.groupsOf(answers.workload()));
        String columns =
                splitting.map(each -> String.join(", ", each.columns())).orElse("");

        out.heading("Fits");
        answers.goodShareByFamily()
                .ifPresent(share -> out.paragraph("Explained by a good fit: " + Units.percent(share)
                        + " of clean time by family, "
                        + Units.percent(Group.goodShare(answers.functions()).orElseThrow()) + " by function"
                        + split.map(groups -> ", "
                                        + Units.percent(Group.goodShare(groups).orElse(0)) + " split by " + columns)
                                .orElse("")
                        + "."));
        lines("family", families, Family::name, Family::fit, out);
        lines("family/function", answers.functionsOfMixedFamilies(), out);
        split.ifPresent(groups -> lines("split by " + columns, groups, out));
        List<Family> explained = families.stream()
                .filter(family -> out.showsAll() || family.fit().line().isPresent())
                .toList();
        List<String> diagnoses = explained.stream()
                .flatMap(family -> FitDiagnosis.of(family.fit(), family.rows()).stream()
                        .map(diagnosis ->
                                family.name() + " (" + family.fit().verdict().label() + "): " + diagnosis.reason() + " "
                                        + diagnosis.remedy()))
                .toList();
        out.bullets(diagnoses, out.shown(DIAGNOSES_SHOWN), "more such note");
        if (explained.size() < families.size()) {
            out.paragraph("No line can be drawn for %s of the families, and --rows 0 says why."
                    .formatted(families.size() - explained.size()));
        }
    }

    private static void lines(String title, List<Group> groups, Blocks out) {
        lines(title, CensusBlocks.costliestFirst(groups, Group::rows), Group::name, Group::fit, out);
    }

    private static <T> void lines(
            String title, List<T> all, Function<T, String> name, Function<T, Fit> fit, Blocks out) {
        List<T> drawn =
                all.stream().filter(each -> fit.apply(each) instanceof Fit.Line).toList();
        Function<T, Fit.Line> line = fit.andThen(Fit.Line.class::cast);
        if (!drawn.isEmpty()) {
            out.add(new TableOf<>(drawn.stream().limit(out.maxRows()).toList())
                    .text(title, name)
                    .figure("fixed", each -> Units.time(line.apply(each).fixedSeconds()))
                    .figure("±", each -> error(line.apply(each), Fit.StandardErrors::fixedSeconds))
                    .figure("per tile", each -> Units.time(line.apply(each).perTileSeconds()))
                    .figure("±", each -> error(line.apply(each), Fit.StandardErrors::perTileSeconds))
                    .figure("worst row", each -> Units.percent(line.apply(each).worstError()))
                    .figure("verdict", each -> fit.apply(each).verdict().label())
                    .build());
            out.more(drawn.size() - out.maxRows(), "more line");
        }
    }

    private static String error(Fit.Line line, Function<Fit.StandardErrors, Double> which) {
        return line.standardErrors().map(which).map(Units::time).orElse("");
    }
}
