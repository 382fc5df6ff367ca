package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Comparison;
import io.ttcensus.census.compare.Change;
import io.ttcensus.census.compare.Diff;
import io.ttcensus.census.compare.Gate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A comparison as a CI system's test report: a suite for each workload, and a case for its total and each family. */
public final class JunitXml {
    private JunitXml() {}

    /** {@code failure} is empty for a case that passed. */
    private record Case(String name, String failure, boolean gated, String output) {}

    public static String of(Comparison comparison) {
        Map<String, List<Case>> suites = new LinkedHashMap<>();
        comparison.diffs().forEach(diff -> suites.put(diff.workload(), cases(diff)));
        if (!comparison.hangs().isEmpty()) {
            suites.put("run", List.of(new Case("hang", comparison.verdict(), true, comparison.verdict())));
        }
        Markup root = Markup.root(
                "testsuites",
                counts(
                        "ttcensus diff",
                        suites.values().stream().flatMap(List::stream).toList()));
        suites.forEach((name, cases) -> {
            Markup suite = root.add("testsuite", counts(name, cases));
            for (Case each : cases) {
                Markup test = suite.add("testcase", "classname", name, "name", each.name);
                if (!each.gated) {
                    test.add("skipped", "message", "not gated");
                } else if (!each.failure.isEmpty()) {
                    test.add("failure", "message", each.failure, "type", "regression")
                            .text(each.output);
                }
                test.add("system-out").text(each.output);
            }
            suite.add("system-out")
                    .text(Stream.concat(Stream.of(comparison.verdict()), comparison.windows().stream())
                            .collect(Collectors.joining("\n")));
            suite.add("system-err").text(String.join("\n", comparison.warnings()));
        });
        return root.write("xml");
    }

    private static Object[] counts(String name, List<Case> cases) {
        return new Object[] {
            "name",
            name,
            "tests",
            cases.size(),
            "failures",
            cases.stream().filter(each -> !each.failure.isEmpty()).count(),
            "errors",
            0,
            "skipped",
            cases.stream().filter(each -> !each.gated).count()
        };
    }

    private static List<Case> cases(Diff diff) {
        List<Case> cases = new ArrayList<>();
        diff.total()
                .ifPresent(total -> cases.add(new Case(
                        "total",
                        diff.totalFails() ? total.sentence() : "",
                        diff.gate().scope() != Gate.Scope.ROWS,
                        total.sentence())));
        diff.changes().stream()
                .collect(Collectors.groupingBy(Change::family, LinkedHashMap::new, Collectors.toList()))
                .forEach((family, changes) -> {
                    List<String> failed = changes.stream()
                            .filter(diff::fails)
                            .map(ComparisonView::line)
                            .toList();
                    cases.add(new Case(
                            family,
                            failed.isEmpty() ? "" : failed.getFirst(),
                            diff.gate().scope() != Gate.Scope.TOTAL,
                            failed.isEmpty() ? ComparisonView.line(changes.getFirst()) : String.join("\n", failed)));
                });
        return cases;
    }
}
