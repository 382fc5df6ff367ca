package io.ttcensus.agent.view.top;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Divides the terminal's lines among the panels. */
final class Screen {
    private static final String NO_WORKLOAD =
            "No workload yet. Start one with \"ttcensus run -- COMMAND\" or \"ttcensus attach\".";
    private static final int PIPED_COLUMNS = 100;
    private static final int NO_LIMIT = 1_000_000;

    /** {@code failure} is why the latest fetch failed, in which case {@code report} is an older one. */
    record State(Optional<Report> report, Optional<String> failure) {}

    private Screen() {}

    /** Exactly {@code height} lines, with the keys on the last. */
    static List<Line> live(String source, State state, Choices choices, int columns, int height) {
        Panels panels = new Panels(columns);
        List<Workload> workloads =
                state.report().map(report -> report.census().workloads()).orElse(List.of());
        List<Line> lines = new ArrayList<>();
        List<Line> cards =
                state.report().map(report -> cardLines(panels, report)).orElse(List.of());
        if (workloads.isEmpty()) {
            lines.add(new Line(" ttcensus  " + source, Line.TITLE));
            lines.addAll(failure(state));
            if (state.failure().isEmpty()) {
                lines.add(Line.plain(state.report().isPresent() ? NO_WORKLOAD : "Connecting…"));
            }
            lines.addAll(cards);
        } else {
            Report report = state.report().orElseThrow();
            int index = choices.workloadAmong(workloads.size());
            Workload workload = workloads.get(index);
            Answers answers = Answers.of(workload);
            lines.add(new Line(
                    " " + workload.title()
                            + (workloads.size() > 1 ? "  " + (index + 1) + " of " + workloads.size() : "")
                            + report.origin()
                                    .window()
                                    .map(length -> "  last " + Units.time(length))
                                    .orElse("")
                            + "  " + source,
                    Line.TITLE));
            lines.addAll(failure(state));
            lines.addAll(panels.status(
                    answers,
                    report.activityOf(workload).filter(_ -> state.failure().isEmpty())));
            lines.addAll(atMost(cards, height / 12));
            lines.addAll(body(panels, answers, choices, height - 1 - lines.size()));
        }
        return Stream.concat(
                        Stream.concat(lines.stream(), Stream.generate(() -> Line.plain("")))
                                .limit(Math.max(0, height - 1)),
                        Stream.of(new Line(" " + choices.keys(), Line.TITLE)))
                .toList();
    }

    /** Every workload in full. */
    static String once(Report report, Choices choices) {
        Panels panels = new Panels(PIPED_COLUMNS);
        List<Line> lines = new ArrayList<>(cardLines(panels, report));
        report.origin().windowSentence().ifPresent(text -> lines.addFirst(Line.plain(text)));
        for (Answers answers : report.answers()) {
            addPanel(lines, List.of(Line.plain(answers.workload().title())));
            lines.addAll(panels.status(
                    answers,
                    report.activityOf(answers.workload())
                            .filter(now -> now.hang().isPresent())));
            lines.addAll(body(panels, answers, choices, NO_LIMIT));
        }
        if (report.census().workloads().isEmpty()) {
            lines.add(Line.plain(NO_WORKLOAD));
        }
        return lines.stream()
                .map(line -> Names.printable(line.text()) + "\n")
                .collect(Collectors.joining())
                .stripLeading();
    }

    private static List<Line> body(Panels panels, Answers answers, Choices choices, int maxLines) {
        List<Line> lines = new ArrayList<>();
        if (!answers.rows().isEmpty()) {
            lines.addAll(panels.causes(answers));
            addPanel(lines, panels.time(answers, maxLines * 2 / 5));
            for (List<Line> panel : List.of(panels.advice(answers), panels.steps(answers))) {
                addPanel(lines, panel.subList(0, Math.clamp(maxLines / 8, 0, panel.size())));
            }
            addPanel(lines, panels.rows(answers, choices, maxLines - lines.size() - 1));
        }
        return lines;
    }

    private static void addPanel(List<Line> lines, List<Line> panel) {
        if (!panel.isEmpty()) {
            lines.add(Line.plain(""));
            lines.addAll(panel);
        }
    }

    private static List<Line> atMost(List<Line> cards, int maxLines) {
        List<Line> shown = new ArrayList<>(cards.subList(0, Math.min(cards.size(), Math.max(1, maxLines))));
        if (shown.size() < cards.size()) {
            Line last = shown.removeLast();
            shown.add(new Line(
                    last.text() + "  (and " + Units.count(cards.size() - shown.size() - 1, "more card") + ")",
                    last.style()));
        }
        return shown;
    }

    private static List<Line> failure(State state) {
        String old = state.report().isPresent() ? ". The figures below are old." : ".";
        Line notice = new Line("UNREACHABLE, and still trying" + old, Line.FAULT);
        return state.failure().map(cause -> List.of(notice, Line.plain(cause))).orElse(List.of());
    }

    private static List<Line> cardLines(Panels panels, Report report) {
        return report.origin().machine().stream()
                .flatMap(machine -> Stream.concat(
                        panels.cards(machine.health()).stream(), machine.cardsNote().map(Line::plain).stream()))
                .toList();
    }
}
