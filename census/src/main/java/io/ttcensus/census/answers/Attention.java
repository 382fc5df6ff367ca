package io.ttcensus.census.answers;

import io.ttcensus.census.model.CardHealth;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Labelled;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.SlowSteps;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Something that needs attention, in a workload or a card.
 *
 * @param weight orders those of one kind, the heaviest first
 * @param step the slow step that it is about
 */
public record Attention(Kind kind, String sentence, double weight, Optional<String> workload, Optional<StepId> step) {
    /** On a host, an event is listed for this long. */
    private static final Duration EVENT_AGE = Duration.ofDays(1);

    private static final Comparator<Attention> WORST_FIRST =
            Comparator.comparing(Attention::kind).thenComparingDouble(each -> -each.weight);

    public enum Severity implements Labelled {
        CRITICAL,
        WARNING,
        ADVICE
    }

    /** The worst first. */
    public enum Kind implements Labelled {
        HANG(Severity.CRITICAL, "Hung"),
        CARD_DOWN(Severity.CRITICAL, "Card down"),
        ENDED_HANG(Severity.CRITICAL, "Ended in a hang"),
        FAILED_STEPS(Severity.CRITICAL, "Failed steps"),
        FAILED_OPS(Severity.CRITICAL, "Failed ops"),
        CARD_TROUBLE(Severity.WARNING, "Card"),
        SLOW_CHIP(Severity.WARNING, "Slow chip"),
        SLOW_STEP(Severity.WARNING, "Stall"),
        LATE_TOKENS(Severity.WARNING, "Users waited"),
        REPLAYS(Severity.WARNING, "Replays"),
        HOST_BUSY(Severity.WARNING, "Busy host"),
        LOST_SAMPLES(Severity.WARNING, "Lost samples"),
        LEVER(Severity.ADVICE, "Could be faster");

        public final Severity severity;
        public final String title;

        Kind(Severity severity, String title) {
            this.severity = severity;
            this.title = title;
        }

        /** Whether it is judged from means and rates. A host's list takes those from the recent window. */
        public boolean isCondition() {
            return this == SLOW_CHIP || compareTo(REPLAYS) >= 0;
        }
    }

    /** For one workload of a report, the worst first. */
    public static List<Attention> of(Answers answers, Optional<Activity> activity) {
        return Stream.concat(events(answers.workload(), activity, Instant.MIN), conditions(answers))
                .sorted(WORST_FIRST)
                .toList();
    }

    /**
     * For a host, the worst first: the events of the last day, the conditions of the recent window, and the cards.
     *
     * @param links the cards' PCIe links that are worse than they should be
     */
    public static List<Attention> onHost(
            List<Workload> totals,
            Stream<Answers> recent,
            Map<String, Activity> activities,
            List<CardHealth> cards,
            List<Attention> links,
            Instant now) {
        return Stream.of(
                        totals.stream()
                                .flatMap(each -> events(
                                        each, Optional.ofNullable(activities.get(each.name())), now.minus(EVENT_AGE))),
                        recent.flatMap(Attention::conditions),
                        cards.stream().flatMap(card -> ofCard(card).stream()),
                        links.stream())
                .flatMap(some -> some)
                .sorted(WORST_FIRST)
                .distinct()
                .toList();
    }

    public static Attention ofCard(Kind kind, String sentence) {
        return new Attention(kind, sentence, 0, Optional.empty(), Optional.empty());
    }

    private static Optional<Attention> ofCard(CardHealth card) {
        return card.trouble()
                .map(trouble -> ofCard(
                        card.up() ? Kind.CARD_TROUBLE : Kind.CARD_DOWN,
                        card.explanation()
                                .map(text -> "C" + text.substring(1) + ".")
                                .orElse("Card %s is %s.".formatted(card.card(), trouble))));
    }

    private static Stream<Attention> events(Workload workload, Optional<Activity> activity, Instant since) {
        boolean ranLately = workload.lastEvent()
                .map(since::isBefore)
                .orElse(!workload.settings().started().isBefore(since));
        return Stream.of(
                        activity.flatMap(Activity::hang)
                                .map(hang -> in(workload, Kind.HANG, hang.sentence(), hang.seconds())),
                        workload.settings()
                                .endedHang()
                                .filter(hang -> hang.at().isAfter(since))
                                .map(hang -> in(workload, Kind.ENDED_HANG, hang.sentence(), (double)
                                        hang.at().getEpochSecond())),
                        Notices.failedSteps(workload.steps())
                                .filter(_ -> ranLately)
                                .map(text -> in(workload, Kind.FAILED_STEPS, text, (double)
                                        workload.steps().count(StepCounter.FAILED_STEPS))),
                        failedOps(workload, since),
                        slowStep(workload, since),
                        lateTokens(workload, since))
                .flatMap(Optional::stream);
    }

    private static Optional<Attention> failedOps(Workload workload, Instant since) {
        return workload.replays().latest().reversed().stream()
                .filter(event -> event.failed() && event.at().isAfter(since))
                .findFirst()
                .map(event -> in(
                        workload,
                        Kind.FAILED_OPS,
                        "%s on chip %s failed at %s. In all, %s failed."
                                .formatted(
                                        event.deviceKey().key(),
                                        event.deviceKey().device(),
                                        Units.moment(event.at()),
                                        Units.count(workload.total().failedOps(), "op")),
                        (double) event.at().getEpochSecond()));
    }

    private static Optional<Attention> slowStep(Workload workload, Instant since) {
        return workload.log().slowestFirst().stream()
                .filter(step -> step.id().at().map(since::isBefore).orElse(true))
                .findFirst()
                .map(step -> new Attention(
                        Kind.SLOW_STEP,
                        SlowSteps.sentence(step),
                        step.extraSeconds(),
                        Optional.of(workload.name()),
                        Optional.of(step.id())));
    }

    /** A wait for a decode step is told as a stall. */
    private static Optional<Attention> lateTokens(Workload workload, Instant since) {
        return InterTokenLatency.of(workload.steps().latency())
                .flatMap(latency -> workload.steps().latency().gaps().stream()
                        .filter(gap -> gap.phase() != Latency.Phase.DECODE
                                && gap.at().isAfter(since)
                                && latency.isNotable(gap))
                        .findFirst()
                        .map(gap -> in(
                                workload,
                                Kind.LATE_TOKENS,
                                "%s: %s.".formatted(Units.moment(gap.at()), InterTokenLatency.sentence(gap)),
                                gap.seconds().seconds())));
    }

    private static Stream<Attention> conditions(Answers answers) {
        Workload workload = answers.workload();
        return Stream.of(
                        answers.chips().all().stream()
                                .filter(Chips.Chip::slow)
                                .limit(1)
                                .map(chip -> in(
                                        workload,
                                        Kind.SLOW_CHIP,
                                        answers.chips().verdict(),
                                        chip.slowdown().orElse(1))),
                        answers.replayCauses().stream()
                                .limit(1)
                                .map(cause -> in(
                                        workload,
                                        Kind.REPLAYS,
                                        cause.sentence().replaceFirst("\\.?$", "."),
                                        answers.total().recoveredTime().seconds())),
                        Provenance.busyHost(workload.steps())
                                .map(text -> in(
                                        workload,
                                        Kind.HOST_BUSY,
                                        text,
                                        workload.steps().cpuWaitShare().orElse(0)))
                                .stream(),
                        Notices.lostSamples(workload.losses()).stream()
                                .map(text -> in(
                                        workload,
                                        Kind.LOST_SAMPLES,
                                        text,
                                        workload.losses().total())),
                        answers.leversWorthShowing().stream()
                                .limit(1)
                                .map(lever -> in(
                                        workload,
                                        Kind.LEVER,
                                        "Save %s. %s".formatted(answers.priceOf(lever), lever.advice()),
                                        answers.shareOf(lever))))
                .flatMap(some -> some);
    }

    private static Attention in(Workload workload, Kind kind, String sentence, double weight) {
        return new Attention(kind, sentence, weight, Optional.of(workload.name()), Optional.empty());
    }
}
