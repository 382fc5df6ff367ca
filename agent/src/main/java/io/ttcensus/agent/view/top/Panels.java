package io.ttcensus.agent.view.top;

import io.ttcensus.agent.view.text.PlainText;
import io.ttcensus.agent.view.text.TableOf;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.Pace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts of the screen, each as a list of lines with the most important first. */
final class Panels {
    private static final int BAR_CELLS = 20;
    private static final int WIDE = 90;
    private static final int NARROW = 64;

    private final int columns;

    Panels(int columns) {
        this.columns = columns;
    }

    List<Line> status(Answers answers, Optional<Activity> activity) {
        Losses losses = answers.workload().losses();
        long dropped = losses.count(Loss.Kind.DROPPED);
        long invalid = losses.count(Loss.Kind.INVALID);
        Tally total = answers.counted().total();
        String counts = "dropped " + Units.count(dropped) + "  invalid " + Units.count(invalid) + "  re-arms "
                + Units.count(total.rearms()) + "  failed " + Units.count(total.failedOps()) + "  clean "
                + Units.count(total.ops());
        String untimed = total.untimedOps() == 0 ? "" : "  untimed " + Units.count(total.untimedOps());
        List<Line> lines = new ArrayList<>(List.of(
                new Line(counts + untimed, dropped + invalid + total.failedOps() > 0 ? Line.WARNING : Line.PLAIN),
                new Line(pace(answers, activity), Line.HEADING)));
        answers.latency().ifPresent(latency -> lines.addAll(0, latency(latency)));
        Notices.failedSteps(answers.workload().steps()).ifPresent(text -> lines.addFirst(new Line(text, Line.FAULT)));
        answers.workload()
                .settings()
                .endedHang()
                .ifPresent(hang -> lines.addFirst(new Line(hang.sentence(), Line.WARNING)));
        activity.flatMap(Activity::hang).ifPresent(hang -> lines.addFirst(new Line(hang.sentence(), Line.FAULT)));
        answers.slowSteps().notice().ifPresent(notice -> lines.add(new Line(notice, Line.WARNING)));
        Notices.simulation(answers.workload()).ifPresent(notice -> lines.add(Line.plain(notice)));
        List<String> provenance = Provenance.sentences(answers);
        if (!provenance.isEmpty()) {
            lines.add(Line.plain(String.join(" ", provenance)));
        }
        return lines;
    }

    private static String pace(Answers answers, Optional<Activity> activity) {
        Pace all = answers.pace();
        String now = activity.map(known -> known.tokensPerSecond().isPresent()
                        ? Units.number(known.tokensPerSecond().getAsDouble()) + " tokens a second now; "
                        : known.state().name().toLowerCase(Locale.ROOT) + "; ")
                .orElse("");
        OptionalDouble p99 = all.stepSeconds(99);
        return now
                + Provenance.speeds(answers, " overall").orElse("no timed steps")
                + (p99.isEmpty() ? "" : "; step p99 " + Units.time(p99.getAsDouble()));
    }

    private static List<Line> latency(InterTokenLatency latency) {
        return Stream.concat(
                        Stream.of(new Line(latency.summary(), Line.HEADING), Line.plain(latency.phasesSentence())),
                        latency.notable().stream()
                                .limit(1)
                                .map(gap -> Line.plain("The longest gap: " + InterTokenLatency.sentence(gap) + ".")))
                .toList();
    }

    /** Cards that are down or at their temperature limit come first. */
    List<Line> cards(List<CardHealth> cards) {
        return cards.stream()
                .sorted(Comparator.comparing(CardHealth::up)
                        .thenComparing(card -> card.trouble().isEmpty()))
                .map(card -> {
                    StringJoiner text = new StringJoiner("  ").add("card " + card.card());
                    card.boardType().ifPresent(text::add);
                    String trouble = card.trouble().map(", "::concat).orElse("");
                    text.add(
                            card.up()
                                    ? "up" + trouble
                                    : "DOWN"
                                            + card.fault()
                                                    .map(fault -> ": " + fault)
                                                    .orElse(""));
                    card.temperatureCelsius().ifPresent(celsius -> text.add(Units.number(celsius) + " °C"));
                    card.powerWatts().ifPresent(watts -> text.add(Units.number(watts) + " W"));
                    card.aiClockHertz().ifPresent(hertz -> text.add(Units.number(hertz / 1e6) + " MHz"));
                    return new Line(text.toString(), card.trouble().isEmpty() ? Line.PLAIN : Line.FAULT);
                })
                .toList();
    }

    /**
     * Where the time goes, in at most {@code maxLines} lines. The parts that are no family's clean time are always shown.
     */
    List<Line> time(Answers answers, int maxLines) {
        record Part(String name, double seconds, Optional<Fit> fit) {}
        Breakdown breakdown = answers.breakdown();
        List<Part> apart = breakdown.apart().stream()
                .map(part -> new Part("[" + part.name() + "]", part.cost().shownSeconds(), Optional.empty()))
                .toList();
        List<Part> parts = breakdown.families().stream()
                .map(part -> new Part(part.name(), part.cost().shownSeconds(), Optional.of(answers.fitOf(part.name()))))
                .collect(Collectors.toCollection(ArrayList::new));
        int fits = Math.max(1, maxLines - 1 - apart.size());
        if (parts.size() > fits) {
            List<Part> rest = parts.subList(fits - 1, parts.size());
            Part others = new Part(
                    "[" + rest.size() + " more families]",
                    rest.stream().mapToDouble(Part::seconds).sum(),
                    Optional.empty());
            rest.clear();
            parts.add(others);
        }
        parts.addAll(apart);
        double longest = parts.stream().mapToDouble(Part::seconds).max().orElse(0);
        int cells = columns < WIDE ? BAR_CELLS / 2 : BAR_CELLS;
        return lines(new TableOf<>(parts)
                .text(breakdown.scoped("family"), Part::name)
                .figure(answers.chipPace().hasTokens() ? "a token" : "time", part -> Units.time(part.seconds()))
                .text("", part -> longest == 0 ? "" : "█".repeat((int) Math.round(cells * part.seconds() / longest)))
                .figure("fixed", part -> coefficient(part.fit(), Fit.Line::fixedSeconds))
                .figure("per tile", part -> coefficient(part.fit(), Fit.Line::perTileSeconds))
                .figure(
                        "verdict",
                        part -> part.fit().map(fit -> fit.verdict().label()).orElse("")));
    }

    private String coefficient(Optional<Fit> fit, ToDoubleFunction<Fit.Line> which) {
        return columns >= NARROW && fit.orElse(null) instanceof Fit.Line line
                ? Units.time(which.applyAsDouble(line))
                : "";
    }

    List<Line> causes(Answers answers) {
        if (!answers.causes().areKnown()) {
            return List.of();
        }
        OptionalDouble seconds = answers.limitStepSeconds();
        String limit = seconds.isEmpty() ? "" : "a step's limit is " + Units.time(seconds.getAsDouble()) + "; ";
        String causes = answers.causes().shares().isEmpty()
                ? "unknown, since no op was timed"
                : answers.causes().summary();
        return List.of(Line.plain(limit + "causes: " + causes));
    }

    /** The best lever, the commonest cause of replays, slow chips, and then the other levers. */
    List<Line> advice(Answers answers) {
        List<Line> lines = answers.leversWorthShowing().stream()
                .map(lever -> Line.plain("save " + answers.priceOf(lever) + ": " + lever.advice()))
                .collect(Collectors.toCollection(ArrayList::new));
        Stream<String> slow = answers.chips().all().stream()
                .filter(Chips.Chip::slow)
                .limit(1)
                .map(_ -> answers.chips().verdict());
        lines.addAll(
                Math.min(1, lines.size()),
                Stream.concat(answers.replayCauses().stream().limit(1).map(ReplayCause::sentence), slow)
                        .map(text -> new Line(text, Line.WARNING))
                        .toList());
        return lines;
    }

    /** The slowest steps, each with its culprit first, since a narrow terminal cuts the line's end. */
    List<Line> steps(Answers answers) {
        return Stream.concat(
                        answers.slowSteps().slowestFirst().stream()
                                .map(step -> new Line(
                                        "slow step of " + Units.time(step.time()) + ": "
                                                + step.slow()
                                                        .orElseThrow()
                                                        .culprit()
                                                        .phrase() + ", "
                                                + step.id().label(),
                                        Line.WARNING)),
                        answers.workload().log().growth().stream().map(each -> Line.plain(each.sentence())))
                .toList();
    }

    List<Line> rows(Answers answers, Choices choices, int maxLines) {
        List<Row> selected = choices.select(answers);
        int first = choices.firstRow(selected.size(), maxLines - 1);
        List<Row> shown =
                selected.stream().skip(first).limit(Math.max(1, maxLines - 1)).toList();
        if (shown.isEmpty()) {
            return List.of(Line.plain("no row " + choices.describe()));
        }
        String range = shown.size() < selected.size()
                ? (first + 1) + "-" + (first + shown.size()) + " of " + selected.size() + " "
                : "";
        return lines(new TableOf<>(shown)
                .text("rows " + range + choices.describe(), row -> row.key().toString())
                .figures(
                        Row::total,
                        answers.basis(),
                        Stream.of(Column.MEAN, Column.OPS)
                                .filter(column -> column != Column.OPS || columns >= NARROW)
                                .toArray(Column[]::new))
                .figure("time", row -> Units.time(row.wholeTime()))
                .figures(Row::total, answers.basis(), Column.REPLAYS)
                .figuresUnlessZero(Row::total, answers.basis(), Column.FAILED));
    }

    private List<Line> lines(TableOf<?> table) {
        List<String> text =
                PlainText.of(List.of(table.build()), columns).lines().toList();
        return IntStream.range(0, text.size())
                .mapToObj(i -> new Line(text.get(i), i == 0 ? Line.HEADING : Line.PLAIN))
                .toList();
    }
}
