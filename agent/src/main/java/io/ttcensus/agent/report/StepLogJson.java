package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.model.Card;
import io.ttcensus.census.model.Culprit;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.StepId;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.StepOps;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.CulpritSpan;
import io.ttcensus.census.steps.SlowSteps;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What is kept of single steps. The sentences and {@code typical} are only in a report, and are not read back. */
record StepLogJson(Map<String, Long> slowCounts, List<Step> steps, List<Timing> timings, List<GrowthJson> growth) {
    record Id(Optional<Instant> at, Optional<Long> run) {
        static Id of(StepId id) {
            return new Id(id.at(), id.run());
        }

        StepId toId() {
            return run.map(number -> new StepId(true, number))
                    .or(() -> at.map(time -> new StepId(false, ChronoUnit.NANOS.between(Instant.EPOCH, time))))
                    .orElseThrow(() -> new BadJsonException("a step has neither at nor run"));
        }
    }

    record Timing(@JsonUnwrapped Id id, Elapsed seconds, Optional<Boolean> slow) {}

    record CulpritJson(
            Culprit.Kind kind,
            Optional<String> family,
            Optional<String> function,
            Optional<Long> tiles,
            Optional<Long> device,
            Elapsed extraSeconds,
            Optional<Card> card) {
        static CulpritJson of(Culprit culprit) {
            Optional<Key> key = culprit.key();
            return new CulpritJson(
                    culprit.kind(),
                    key.map(Key::family),
                    key.map(Key::function),
                    key.filter(Key::hasTiles).map(Key::tiles),
                    culprit.device(),
                    culprit.extra(),
                    culprit.card());
        }

        Culprit toCulprit() {
            return new Culprit(
                    kind,
                    family.map(name -> new Key(name, function.orElse(Names.NONE), tiles.orElse(Key.UNKNOWN_TILES))),
                    device,
                    extraSeconds,
                    card);
        }
    }

    /** {@code typical} is the id of the step to compare it with. */
    private static JsonObject wordsOf(StepRecord step, StepLog log) {
        return new JsonObject()
                .with("id", step.id().code())
                .with("sentence", SlowSteps.sentence(step))
                .with("caveat", SlowSteps.caveat(step))
                .with("typical", log.typicalFor(step).map(each -> each.id().code()));
    }

    record Step(
            @JsonUnwrapped Id when,
            Elapsed seconds,
            boolean isTypical,
            Optional<Elapsed> typicalSeconds,
            Optional<CulpritJson> culprit,
            long ops,
            boolean cut,
            @Derived Optional<JsonObject> words,
            Optional<TimelineJson> timeline) {
        static Step of(StepRecord step, Optional<JsonObject> words, Optional<TimelineJson> timeline) {
            return new Step(
                    Id.of(step.id()),
                    step.time(),
                    step.isTypical(),
                    step.slow().map(StepRecord.Slow::typical),
                    step.slow().map(slow -> CulpritJson.of(slow.culprit())),
                    step.opCount(),
                    step.isCut(),
                    words,
                    timeline);
        }

        StepRecord toRecord() {
            return new StepRecord(
                    when.toId(),
                    seconds,
                    isTypical,
                    culprit.map(known -> new StepRecord.Slow(typicalSeconds.orElse(Elapsed.ZERO), known.toCulprit())),
                    ops,
                    cut,
                    timeline.map(TimelineJson::toOps).orElse(StepOps.NONE));
        }
    }

    record GrowthJson(
            @JsonUnwrapped Key key, Elapsed earliestSeconds, Elapsed latestSeconds, Optional<String> sentence) {
        static GrowthJson of(Growth each) {
            return new GrowthJson(each.key(), each.earliest(), each.latest(), Optional.of(each.sentence()));
        }
    }

    /** Only the steps that {@code withOps} takes get their timelines. */
    static Optional<StepLogJson> of(StepLog log, Optional<Causes> causes, Predicate<StepRecord> withOps) {
        if (log.equals(StepLog.NONE)) {
            return Optional.empty();
        }
        Function<StepRecord, Step> json = step -> Step.of(
                step,
                causes.map(_ -> wordsOf(step, log)
                        .with(
                                "culpritSpan",
                                Optional.of(step).filter(withOps).flatMap(_ -> CulpritSpan.of(step, log)))),
                Optional.of(step.ops())
                        .filter(ops -> !ops.isEmpty() && withOps.test(step))
                        .map(ops -> TimelineJson.of(ops, causes)));
        return Optional.of(new StepLogJson(
                log.slowCounts(),
                Lazily.map(log.records(), json),
                Lazily.map(
                        log.timings(),
                        each -> new Timing(
                                Id.of(each.id()),
                                Elapsed.ofNanos(each.nanos()),
                                Optional.of(true).filter(_ -> each.isSlow()))),
                Lazily.map(log.growth(), GrowthJson::of)));
    }

    /** The slowest first, without their timelines. */
    static List<Step> slowSteps(StepLog log) {
        return Lazily.map(log.slowestFirst(), step -> Step.of(step, Optional.of(wordsOf(step, log)), Optional.empty()));
    }

    StepLog toLog() {
        return new StepLog(
                slowCounts,
                steps.stream().map(Step::toRecord).toList(),
                timings.stream()
                        .map(each ->
                                new StepLog.Timing(each.id.toId(), each.seconds.ceilNanos(), each.slow.orElse(false)))
                        .toList(),
                growth.stream()
                        .map(each -> new Growth(RowJson.restored(each.key), each.earliestSeconds, each.latestSeconds))
                        .toList());
    }
}
