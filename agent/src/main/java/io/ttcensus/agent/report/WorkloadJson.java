package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Attention;
import io.ttcensus.census.answers.OpPlaces;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.EndedHang;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import io.ttcensus.census.steps.Activity;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that was counted under one name, which is read back whole. A report adds its answers, and the saved state does not. */
public record WorkloadJson(
        String name,
        Clock clock,
        long steps,
        long tokens,
        @JsonUnwrapped LossesJson losses,
        List<FamilyJson> families,
        Optional<TimedSteps> timedSteps,
        Optional<StepDetailsJson> stepDetails,
        Optional<StepLogJson> stepLog,
        List<PredecessorCount> successions,
        List<ReplayEvent> incidents,
        Optional<SettingsJson> settings,
        @Derived Optional<JsonObject> answers,
        Optional<Activity> now,
        @JsonUnwrapped LadderJson ladder) {

    record FamilyJson(
            String family,
            @JsonUnwrapped TallyJson total,
            @Derived Optional<JsonObject> answers,
            List<BucketJson> buckets,
            List<RowJson> rows) {
        static FamilyJson of(
                Workload workload, List<Row> rows, Optional<JsonObject> ofFamily, Function<Row, RowJson> json) {
            String name = rows.getFirst().key().family();
            return new FamilyJson(
                    name,
                    TallyJson.of(Tally.sum(rows.stream().map(Row::total))),
                    ofFamily,
                    BucketJson.of(workload.durations().getOrDefault(name, Histogram.EMPTY), Scale.DESCRIPTORS),
                    Lazily.map(rows, json));
        }
    }

    record TimedSteps(
            long tokens, Elapsed seconds, Elapsed outsideSeconds, Elapsed examinedSeconds, List<BucketJson> buckets) {
        Steps toSteps() {
            return Steps.NONE
                    .with(StepCounter.TIMED_TOKENS, tokens)
                    .with(StepCounter.TIME, seconds)
                    .with(StepCounter.OUTSIDE_TIME, outsideSeconds)
                    .with(StepCounter.EXAMINED_TIME, examinedSeconds)
                    .with(BucketJson.toHistogram(buckets, Scale.STEPS));
        }
    }

    record PredecessorCount(@JsonUnwrapped Key replayed, Key after, long replays) {}

    record ReplayEvent(
            Instant at,
            @JsonUnwrapped Key key,
            long device,
            long depth,
            boolean failed,
            Elapsed seconds,
            long rearms,
            Optional<Key> after) {
        static ReplayEvent of(Replays.ReplayEvent each) {
            return new ReplayEvent(
                    each.at(),
                    each.deviceKey().key(),
                    each.deviceKey().device(),
                    each.deviceKey().depth(),
                    each.failed(),
                    each.time(),
                    each.rearms(),
                    each.after());
        }

        Replays.ReplayEvent toEvent() {
            return new Replays.ReplayEvent(
                    at,
                    new DeviceKey(RowJson.restored(key), device, depth),
                    failed,
                    seconds,
                    rearms,
                    after.map(RowJson::restored));
        }
    }

    record SettingsJson(
            Instant started,
            Optional<String> build,
            @JsonProperty(required = true) int batchDepth,
            Optional<String> invalidBatchDepth,
            List<String> batchFamilies,
            List<String> recordedFamilies,
            @JsonProperty(required = true) int nameBytes,
            OptionalInt namesCutAtBytes,
            Set<String> familiesSeen,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> facts,
            Optional<PlacementJson> placement,
            Optional<EndedHang> endedHang) {
        static SettingsJson of(Settings all) {
            return new SettingsJson(
                    all.started(),
                    all.build(),
                    all.batchDepth(),
                    all.invalidBatchDepth(),
                    all.batchFamilies().elements(),
                    all.recordedFamilies().elements(),
                    all.nameBytes(),
                    all.namesCutAtBytes(),
                    new TreeSet<>(all.familiesSeen()),
                    all.facts().stated(),
                    PlacementJson.of(all.placement()),
                    all.endedHang());
        }

        Settings toSettings() {
            return new Settings(
                    started,
                    build,
                    batchDepth,
                    invalidBatchDepth,
                    new NameList(batchFamilies),
                    new NameList(recordedFamilies),
                    nameBytes,
                    namesCutAtBytes,
                    familiesSeen,
                    new Facts(facts),
                    placement.map(PlacementJson::toPlacement).orElse(Placement.UNKNOWN),
                    endedHang);
        }
    }

    /** The counts alone. */
    public static List<WorkloadJson> of(Census census) {
        return Lazily.map(census.workloads(), WorkloadJson::of);
    }

    private static WorkloadJson of(Workload workload) {
        Map<Key, Map<String, SortedMap<Long, Tally>>> specs = workload.specsByRow();
        Function<Row, RowJson> json =
                row -> RowJson.of(row, Optional.empty(), VariantJson.of(specs.getOrDefault(row.key(), Map.of())));
        return of(
                workload,
                Row.groupedBy(Key::family, workload.rows()).stream()
                        .map(rows -> FamilyJson.of(workload, rows, Optional.empty(), json))
                        .toList(),
                StepLogJson.of(workload.log(), Optional.empty(), _ -> true),
                Optional.empty(),
                Optional.empty(),
                LadderJson.NONE);
    }

    static WorkloadJson of(Answers answers, Report report, Timelines timelines) {
        Workload workload = answers.workload();
        Answers counted = answers.counted();
        OpPlaces places = new OpPlaces(counted.causes().areKnown() ? workload.log() : StepLog.NONE);
        Map<Key, Row> rows = answers.rows().stream().collect(Collectors.toMap(Row::key, row -> row));
        Map<String, Family> families =
                answers.families().stream().collect(Collectors.toMap(Family::name, family -> family));
        Function<Row, RowJson> json = row -> RowJson.of(
                row,
                Optional.of(AnswersJson.of(row, rows.getOrDefault(row.key(), row), answers)),
                counted.causes().variantsOf(row.key()).stream()
                        .map(variant -> VariantJson.of(variant, places.of(variant)))
                        .toList());
        return of(
                workload,
                counted.families().stream()
                        .map(family -> FamilyJson.of(
                                workload,
                                family.rows(),
                                Optional.of(
                                        AnswersJson.of(family, families.getOrDefault(family.name(), family), answers)),
                                json))
                        .toList(),
                StepLogJson.of(workload.log(), Optional.of(counted.causes()), timelines.among(workload.log())),
                Optional.of(AnswersJson.of(answers, report.splitting())
                        .with(
                                "attention",
                                Lazily.map(Attention.of(answers, report.activityOf(workload)), HostJson::item))),
                report.activityOf(workload),
                report.ladderOf(workload));
    }

    private static WorkloadJson of(
            Workload workload,
            List<FamilyJson> families,
            Optional<StepLogJson> log,
            Optional<JsonObject> answers,
            Optional<Activity> now,
            LadderJson ladder) {
        Steps steps = workload.steps();
        return new WorkloadJson(
                workload.name(),
                workload.clock(),
                steps.steps(),
                steps.tokens(),
                LossesJson.of(workload.losses()),
                families,
                Optional.of(new TimedSteps(
                        steps.timedTokens(),
                        steps.time(),
                        steps.outsideTime(),
                        steps.examinedTime(),
                        BucketJson.of(steps.durations(), Scale.STEPS))),
                StepDetailsJson.of(workload),
                log,
                workload.replays().causes().entrySet().stream()
                        .map(cause -> new PredecessorCount(
                                cause.getKey().replayed(), cause.getKey().after(), cause.getValue()))
                        .toList(),
                workload.replays().latest().stream().map(ReplayEvent::of).toList(),
                Optional.of(workload.settings())
                        .filter(settings -> !settings.equals(Settings.NONE))
                        .map(SettingsJson::of),
                answers,
                now,
                ladder);
    }

    /** {@code warnings} is told where the file's sums do not agree. */
    public static Census toCensus(List<WorkloadJson> workloads, Consumer<String> warnings) {
        return addedUp(workloads.stream().map(workload -> workload.toWorkload(warnings)));
    }

    static Census addedUp(Stream<Workload> workloads) {
        try {
            Census census = new Census(workloads.toList());
            // Adding up is what finds a sum that is too large.
            census.workloads().forEach(workload -> workload.total().allOps());
            return census;
        } catch (ArithmeticException e) {
            throw new BadJsonException("workloads is not of a possible size");
        }
    }

    private Workload toWorkload(Consumer<String> warnings) {
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>();
        Map<Variant, Tally> variants = new LinkedHashMap<>();
        Map<String, Histogram> durations = new HashMap<>();
        for (FamilyJson family : families) {
            durations.merge(family.family, BucketJson.toHistogram(family.buckets, Scale.DESCRIPTORS), Histogram::plus);
            family.rows.forEach(row -> row.addTo(tallies, variants, family.family, warnings));
            if (family.total.ops().isPresent()
                    && !TallyJson.agree(
                            family.total.toTally(0),
                            Tally.sum(
                                    family.rows.stream().map(row -> row.total().toTally(0))))) {
                warnings.accept("a family's total is not the sum of its rows; the rows were used");
            }
        }
        Map<Replays.Predecessor, Long> causes = new LinkedHashMap<>();
        successions.forEach(each -> causes.merge(
                new Replays.Predecessor(RowJson.restored(each.replayed), RowJson.restored(each.after)),
                each.replays,
                Math::addExact));
        return new Workload(
                WorkloadId.parse(name, clock),
                tallies,
                durations,
                Steps.untimed(steps, tokens)
                        .plus(timedSteps.map(TimedSteps::toSteps).orElse(Steps.NONE))
                        .plus(stepDetails.map(StepDetailsJson::toSteps).orElse(Steps.NONE))
                        .with(stepLog.map(StepLogJson::toLog).orElse(StepLog.NONE)),
                losses.toLosses(),
                new Replays(causes, incidents.stream().map(ReplayEvent::toEvent).toList()),
                settings.map(SettingsJson::toSettings).orElse(Settings.NONE),
                variants);
    }
}
