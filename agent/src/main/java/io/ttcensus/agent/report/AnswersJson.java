package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.answers.Summary;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.limits.Cause;
import io.ttcensus.census.limits.ChipLimits;
import io.ttcensus.census.limits.Roofline;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Cost;
import io.ttcensus.census.steps.Pace;
import io.ttcensus.census.steps.SlowSteps;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** The parts of the JSON report that are worked out from one workload's counts. */
record AnswersJson(
        WorkloadId.Role role,
        List<NameList.Unmatched> unmatchedBatchFamilies,
        List<NameList.Unmatched> unmatchedRecordedFamilies,
        Optional<PerToken> perToken,
        PaceJson pace,
        Optional<ChipsJson> chips,
        List<LeverJson> levers,
        List<ReplayCauseJson> replayCauses,
        SummaryJson summary,
        GoodShare goodShare,
        Optional<SplitJson> split,
        TallyJson totals,
        BreakdownJson breakdown,
        Optional<String> whyNoLever,
        List<String> notices,
        List<CauseJson> causes,
        Optional<LimitsJson> limits,
        List<StepLogJson.Step> slowSteps,
        String slowStepsSummary,
        List<StepLogJson.GrowthJson> growth) {

    record OfFamily(
            @JsonUnwrapped FitJson fit,
            Optional<PerToken> perToken,
            List<GroupJson> functions,
            Optional<String> meanNote) {
        static OfFamily of(Family family, Family estimate, Answers answers) {
            return new OfFamily(
                    FitJson.of(family.fit(), family.rows()),
                    PerToken.of(estimate.total(), estimate.rows(), answers),
                    answers.counted().functions().stream()
                            .filter(group -> group.family().equals(family.name()))
                            .map(GroupJson::of)
                            .toList(),
                    answers.slowSteps().noteOn(family.name()));
        }
    }

    record OfRow(
            Optional<Number> meanSeconds,
            Optional<Number> deviationSeconds,
            Summary.Heat heat,
            Optional<PerToken> perToken,
            Optional<Number> share,
            Optional<String> meanNote) {
        static OfRow of(Row row, Row estimate, Answers answers) {
            Column.Basis basis = answers.basis();
            return new OfRow(
                    Column.MEAN.of(row.total(), basis),
                    Column.DEVIATION.of(row.total(), basis),
                    answers.summary().heatOf(row.key()),
                    PerToken.of(estimate.total(), List.of(estimate), answers),
                    Column.SHARE.of(estimate.total(), basis),
                    answers.slowSteps().noteOn(row));
        }
    }

    record PerToken(
            OptionalDouble ops,
            OptionalDouble seconds,
            OptionalDouble recoveredOps,
            OptionalDouble recoveredSeconds,
            OptionalDouble batchedSeconds,
            Optional<Boolean> partial) {
        static Optional<PerToken> of(Tally tally, List<Row> rows, Answers answers) {
            Pace pace = answers.pace();
            return Optional.of(pace)
                    .filter(Pace::hasTokens)
                    .map(_ -> new PerToken(
                            pace.perToken((double) tally.plainOps()),
                            pace.secondsPerToken(tally),
                            pace.perToken((double) tally.recoveredOps()),
                            pace.perToken(tally.recoveredTime()),
                            pace.perToken(Row.batchedTime(rows)),
                            Optional.of(true).filter(_ -> Notices.tokensArePartial(answers.workload()))));
        }
    }

    record PaceJson(
            OptionalDouble tokensPerSecond,
            OptionalDouble tokenSeconds,
            OptionalDouble stepP50Seconds,
            OptionalDouble stepP90Seconds,
            OptionalDouble stepP99Seconds,
            OptionalDouble outsideShare,
            OptionalDouble outsideSecondsPerToken,
            OptionalDouble stepsPerSecond,
            OptionalDouble throughputTokensPerSecond,
            OptionalDouble limitStepSeconds,
            OptionalDouble userTokensPerSecond,
            OptionalDouble waitStepSeconds,
            OptionalDouble meanContext,
            Optional<String> meanNote) {
        static PaceJson of(Answers answers) {
            Pace pace = answers.pace();
            return new PaceJson(
                    pace.tokensPerSecond(),
                    pace.tokenSeconds(),
                    pace.stepSeconds(50),
                    pace.stepSeconds(90),
                    pace.stepSeconds(99),
                    pace.outsideShare(),
                    pace.outsideSecondsPerToken(),
                    pace.stepsPerSecond(),
                    answers.throughputTokensPerSecond(),
                    answers.limitStepSeconds(),
                    answers.userTokensPerSecond(),
                    pace.waitSeconds(),
                    pace.meanContext(),
                    answers.slowSteps().noteOnPace());
        }
    }

    record CauseJson(Cause cause, Elapsed seconds, double share, String meaning) {}

    record LimitsJson(
            String sentence, OptionalDouble limitSeconds, List<ChipLimits> chips, Optional<String> unplotted) {}

    record ReplayCauseJson(
            @JsonUnwrapped Key key, long replays, String sentence, List<ReplayCause.Predecessor> after) {}

    record SummaryJson(Elapsed totalSeconds, Elapsed maxRowSeconds, int rows, List<Cutoff> cutoffs) {
        record Cutoff(int percent, int rows) {}

        static SummaryJson of(Summary summary) {
            return new SummaryJson(
                    summary.total(),
                    summary.most(),
                    summary.rows(),
                    summary.rowsCovering().entrySet().stream()
                            .map(each -> new Cutoff(each.getKey(), each.getValue()))
                            .toList());
        }
    }

    record GoodShare(OptionalDouble byFamily, OptionalDouble byFunction, OptionalDouble bySplit) {}

    record GroupJson(
            String function,
            long ops,
            Elapsed seconds,
            @JsonUnwrapped FitJson fit) {
        static GroupJson of(Group group) {
            return new GroupJson(
                    group.function(), group.total().ops(), group.total().time(), FitJson.of(group.fit(), group.rows()));
        }
    }

    record SplitJson(List<String> columns, List<SplitGroup> groups) {}

    record SplitGroup(
            String family, String values, @JsonUnwrapped GroupJson group) {}

    record BreakdownJson(
            String scope,
            String sentence,
            long ops,
            OptionalDouble opsPerToken,
            Cost clean,
            List<PartJson> parts,
            Optional<String> note,
            Optional<String> meanNote) {
        record PartJson(
                Breakdown.Kind kind,
                String name,
                @JsonUnwrapped Cost cost,
                double share,
                Optional<String> meanNote) {}

        static BreakdownJson of(Breakdown all, Pace pace, SlowSteps slow) {
            return new BreakdownJson(
                    all.scope(),
                    all.sentence(),
                    all.total().ops(),
                    pace.perToken((double) all.total().ops()),
                    pace.cost(all.total().time()),
                    Stream.concat(all.families().stream(), all.apart().stream())
                            .map(part -> new PartJson(
                                    part.kind(), part.name(), part.cost(), part.share(), slow.noteOn(part)))
                            .toList(),
                    all.note(),
                    slow.noteOnCleanTime(all));
        }
    }

    static AnswersJson of(Answers answers, Optional<Report.Splitting> splitting) {
        Workload workload = answers.workload();
        List<Group> groups = splitting.map(split -> split.groupsOf(workload)).orElse(List.of());
        return new AnswersJson(
                answers.workload().id().role(),
                workload.settings().unmatchedBatchFamilies(),
                workload.settings().unmatchedRecordedFamilies(),
                PerToken.of(answers.total(), answers.rows(), answers),
                PaceJson.of(answers),
                Optional.of(answers.chips())
                        .filter(Chips::areSeveral)
                        .map(chips -> ChipsJson.of(chips, answers.chipPace())),
                answers.levers().stream()
                        .map(lever -> LeverJson.of(lever, answers))
                        .toList(),
                answers.replayCauses().stream()
                        .map(cause ->
                                new ReplayCauseJson(cause.key(), cause.replays(), cause.sentence(), cause.after()))
                        .toList(),
                SummaryJson.of(answers.summary()),
                new GoodShare(
                        answers.goodShareByFamily(), Group.goodShare(answers.functions()), Group.goodShare(groups)),
                splitting.map(split -> new SplitJson(
                        split.columns(),
                        groups.stream()
                                .map(group -> new SplitGroup(group.family(), group.values(), GroupJson.of(group)))
                                .toList())),
                TallyJson.of(answers.counted().total()),
                BreakdownJson.of(answers.breakdown(), answers.chipPace(), answers.slowSteps()),
                answers.whyNoLever(),
                Stream.of(
                                Notices.lostSamples(workload.losses()),
                                Notices.warnings(workload),
                                answers.slowSteps().notice().stream().toList(),
                                Provenance.sentences(answers),
                                answers.causes().notes())
                        .flatMap(List::stream)
                        .toList(),
                answers.counted().causes().shares().stream()
                        .map(each -> new CauseJson(each.cause(), each.time(), each.share(), each.cause().meaning))
                        .toList(),
                answers.limitSentence()
                        .map(sentence -> new LimitsJson(
                                sentence,
                                answers.causes().limitSeconds(),
                                answers.causes().chips(),
                                Roofline.unplotted(answers.causes()))),
                answers.slowSteps().slowestFirst().stream()
                        .map(step -> StepLogJson.Step.of(
                                step, Optional.of(StepLogJson.Words.of(step, workload.log())), Optional.empty()))
                        .toList(),
                answers.slowSteps().summary(),
                workload.log().growth().stream().map(StepLogJson.GrowthJson::of).toList());
    }
}
