package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.advice.Lever;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Column;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.answers.ReplayCause;
import io.ttcensus.census.answers.SettingWarnings;
import io.ttcensus.census.answers.Summary;
import io.ttcensus.census.answers.WholeModel;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Group;
import io.ttcensus.census.limits.Causes;
import io.ttcensus.census.limits.Roofline;
import io.ttcensus.census.model.EndedHang;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.TimePart;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.steps.Breakdown;
import io.ttcensus.census.steps.Chips;
import io.ttcensus.census.steps.Pace;
import io.ttcensus.census.steps.SlowSteps;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts of the JSON report that are worked out from one workload's counts. */
final class AnswersJson {
    private AnswersJson() {}

    static JsonObject of(Answers answers, Optional<Report.Splitting> splitting) {
        Workload workload = answers.workload();
        List<Group> groups = splitting.map(split -> split.groupsOf(workload)).orElse(List.of());
        return new JsonObject()
                .with("role", workload.id().role())
                .with("unmatchedBatchFamilies", workload.settings().unmatchedBatchFamilies())
                .with("unmatchedRecordedFamilies", workload.settings().unmatchedRecordedFamilies())
                .with("perToken", perToken(answers.total(), answers.rows(), answers))
                .with("pace", pace(answers))
                .with(
                        "deliveredTokens",
                        Optional.of(workload.steps()).filter(Steps::hasUsers).map(Steps::deliveredTokens))
                .with("failedSteps", workload.steps().count(StepCounter.FAILED_STEPS))
                .with("interTokenLatency", answers.latency().map(LatencyJson::answer))
                .with(
                        "layers",
                        WholeModel.of(workload)
                                .map(whole -> new JsonObject()
                                        .with("profiled", whole.layers().profiled())
                                        .with("total", whole.layers().total())
                                        .with("seconds", whole.layerSeconds())))
                .with("chips", chips(answers.chips(), answers.chipPace()))
                .with("levers", Lazily.map(answers.levers(), lever -> lever(lever, answers)))
                .with("replayCauses", Lazily.map(answers.replayCauses(), AnswersJson::replayCause))
                .with("summary", summary(answers.summary(), answers.total()))
                .with("goodShare", goodShare(answers, groups))
                .with("split", splitting.map(split -> split(split.columns(), groups)))
                .with("totals", TallyJson.of(answers.counted().total()))
                .with("breakdown", breakdown(answers.breakdown(), answers.chipPace(), answers.slowSteps()))
                .with("whyNoLever", answers.whyNoLever())
                .with("simulation", Notices.simulation(workload))
                .with("notices", notices(answers))
                .with("causes", Lazily.map(answers.counted().causes().shares(), AnswersJson::cause))
                .with("limits", answers.limitSentence().map(sentence -> limits(sentence, answers.causes())))
                .with("slowSteps", StepLogJson.slowSteps(workload.log()))
                .with("slowStepsSummary", answers.slowSteps().summary())
                .with("growth", Lazily.map(workload.log().growth(), StepLogJson.GrowthJson::of));
    }

    static JsonObject of(Family family, Family estimate, Answers answers) {
        List<JsonObject> functions = answers.counted().functions().stream()
                .filter(group -> group.family().equals(family.name()))
                .map(AnswersJson::group)
                .toList();
        return FitJson.of(family.fit(), family.rows())
                .with("perToken", perToken(estimate.total(), estimate.rows(), answers))
                .with("functions", functions)
                .with("meanNote", answers.slowSteps().noteOn(estimate));
    }

    static JsonObject of(Row row, Row estimate, Answers answers) {
        Column.Basis basis = answers.basis();
        return new JsonObject()
                .with("meanSeconds", Column.MEAN.of(row.total(), basis))
                .with("deviationSeconds", Column.DEVIATION.of(row.total(), basis))
                .with("heat", answers.summary().heatOf(row.key()))
                .with("perToken", perToken(estimate.total(), List.of(estimate), answers))
                .with("share", Column.SHARE.of(estimate.total(), basis))
                .with("wholeSeconds", row.wholeTime())
                .with(
                        "wholeShare",
                        estimate.wholeTime().seconds()
                                / answers.summary().total().seconds())
                .with("meanNote", answers.slowSteps().noteOn(row));
    }

    private static Optional<JsonObject> perToken(Tally tally, List<Row> rows, Answers answers) {
        Pace pace = answers.pace();
        if (!pace.hasTokens()) {
            return Optional.empty();
        }
        return Optional.of(new JsonObject()
                .with("ops", pace.perToken((double) tally.plainOps()))
                .with("seconds", pace.secondsPerToken(tally))
                .with("recoveredOps", pace.perToken((double) tally.recoveredOps()))
                .with("recoveredSeconds", pace.perToken(tally.recoveredTime()))
                .with("batchedSeconds", pace.perToken(TimePart.BATCHED.of(rows)))
                .with("failedSeconds", pace.perToken(tally.failedTime()))
                .with("warmUpSeconds", pace.perToken(tally.warmUpTime()))
                .with("wholeSeconds", tally.lacksTimes() ? OptionalDouble.empty() : pace.perToken(Row.wholeTime(rows)))
                .with("partial", Optional.of(true).filter(_ -> Notices.tokensArePartial(answers.workload()))));
    }

    private static JsonObject pace(Answers answers) {
        Pace pace = answers.pace();
        return new JsonObject()
                .with("tokensPerSecond", pace.tokensPerSecond())
                .with("tokenSeconds", pace.tokenSeconds())
                .with("stepP50Seconds", pace.stepSeconds(50))
                .with("stepP90Seconds", pace.stepSeconds(90))
                .with("stepP99Seconds", pace.stepSeconds(99))
                .with("outsideShare", pace.outsideShare())
                .with("outsideSecondsPerToken", pace.outsideSecondsPerToken())
                .with("stepsPerSecond", pace.stepsPerSecond())
                .with("throughputTokensPerSecond", answers.throughputTokensPerSecond())
                .with("limitStepSeconds", answers.limitStepSeconds())
                .with("userTokensPerSecond", answers.userTokensPerSecond())
                .with("waitStepSeconds", pace.waitSeconds())
                .with("meanContext", pace.meanContext())
                .with("cpuWaitShare", pace.steps().cpuWaitShare())
                .with("meanNote", answers.slowSteps().noteOnPace());
    }

    private static Optional<JsonObject> chips(Chips chips, Pace pace) {
        if (!chips.areSeveral()) {
            return Optional.empty();
        }
        List<Chips.Chip> longer = chips.longer();
        return Optional.of(new JsonObject()
                .with("slowestDevice", chips.slowest().device())
                .with("slowestSeconds", chips.slowest().time())
                .with("fastestDevice", chips.fastest().device())
                .with("sumSeconds", chips.sum())
                .with("uneven", chips.isUneven())
                .with("partial", chips.partial())
                .with(
                        "devices",
                        Lazily.map(
                                chips.all(),
                                chip -> chip(chip, pace)
                                        .with("longer", longer.contains(chip))
                                        .with("card", chips.placement().cardOf(chip.device()))))
                .with(
                        "differences",
                        Lazily.map(chips.differences(), each -> key(each.key()).with("extraSeconds", each.extra())))
                .with("sentences", chips.sentences(pace)));
    }

    private static JsonObject chip(Chips.Chip chip, Pace pace) {
        return new JsonObject()
                .with("device", chip.device())
                .with("seconds", chip.time())
                .with("secondsPerToken", pace.perToken(chip.time()))
                .with("slowdown", chip.slowdown())
                .with("slow", chip.slow());
    }

    /** Each of its variants is named by its row and its description, under which that row has its figures. */
    private static JsonObject lever(Lever lever, Answers answers) {
        return new JsonObject()
                .with("lever", lever.kind().label())
                .with("target", lever.target())
                .with("savingSeconds", lever.saving().seconds())
                .with("savingSecondsPerToken", lever.saving().secondsPerToken())
                .with("advice", lever.advice())
                .with("shareOfToken", lever.shareOfToken(answers.warmPace()))
                .with("basis", lever.basis())
                .with("price", answers.priceOf(lever))
                .with("trifle", answers.isNegligible(lever))
                .with(
                        "variants",
                        Lazily.map(lever.variants(), each -> key(each.key()).with("description", each.description())))
                .with("changes", Lazily.map(lever.changes(), offer -> change(offer, answers)));
    }

    private static JsonObject change(Lever.Offer offer, Answers answers) {
        return new JsonObject()
                .with(
                        "variant",
                        key(offer.variant().key())
                                .with("description", offer.variant().description()))
                .with("set", offer.change().set().typed())
                .with("code", offer.change().code().get())
                .with("savingSeconds", offer.saving().seconds())
                .with("changesOutput", offer.change().changesOutput())
                .with("sentence", answers.sentenceOf(offer));
    }

    private static JsonObject replayCause(ReplayCause cause) {
        return key(cause.key())
                .with("replays", cause.replays())
                .with("sentence", cause.sentence())
                .with("after", cause.after())
                .with("blames", cause.blames())
                .with(
                        "evidence",
                        cause.evidence()
                                .map(each -> new JsonObject()
                                        .with("after", each.predecessor())
                                        .with("rateAfter", each.rateAfter())
                                        .with("rateOtherwise", each.rateOtherwise())));
    }

    private static JsonObject summary(Summary summary, Tally total) {
        List<JsonObject> cutoffs = summary.rowsCovering().entrySet().stream()
                .map(each -> new JsonObject().with("percent", each.getKey()).with("rows", each.getValue()))
                .toList();
        return new JsonObject()
                .with("totalSeconds", total.time())
                .with("maxRowSeconds", summary.mostClean())
                .with("wholeSeconds", summary.total())
                .with("rows", summary.rows())
                .with("cutoffs", cutoffs);
    }

    private static JsonObject goodShare(Answers answers, List<Group> split) {
        return new JsonObject()
                .with("byFamily", answers.goodShareByFamily())
                .with("byFunction", Group.goodShare(answers.functions()))
                .with("bySplit", Group.goodShare(split));
    }

    private static JsonObject split(List<String> columns, List<Group> groups) {
        Function<Group, JsonObject> withValues = group -> new JsonObject()
                .with("family", group.family())
                .with("values", group.values())
                .withFieldsOf(group(group));
        return new JsonObject().with("columns", columns).with("groups", Lazily.map(groups, withValues));
    }

    private static JsonObject group(Group group) {
        return new JsonObject()
                .with("function", group.function())
                .with("ops", group.total().ops())
                .with("seconds", group.total().time())
                .withFieldsOf(FitJson.of(group.fit(), group.rows()));
    }

    private static JsonObject breakdown(Breakdown all, Pace pace, SlowSteps slow) {
        List<JsonObject> parts = Stream.concat(all.families().stream(), all.apart().stream())
                .map(part -> new JsonObject()
                        .with("kind", part.kind())
                        .with("name", part.name())
                        .with("seconds", part.cost().seconds())
                        .with("secondsPerToken", part.cost().secondsPerToken())
                        .with("share", all.shareOf(part))
                        .with(
                                "parts",
                                Optional.of(timeParts(part.rows(), pace))
                                        .filter(_ -> part.kind() == Breakdown.Kind.FAMILY))
                        .with("meanNote", slow.noteOn(part)))
                .toList();
        return new JsonObject()
                .with("scope", all.scope())
                .with("sentence", all.sentence())
                .with("ops", all.total().ops())
                .with("opsPerToken", pace.perToken((double) all.total().ops()))
                .with("clean", pace.cost(all.total().steadyTime()))
                .with("parts", parts)
                .with("note", all.note())
                .with("meanNote", slow.noteOnCleanTime(all));
    }

    private static List<JsonObject> timeParts(List<Row> rows, Pace pace) {
        return Arrays.stream(TimePart.values())
                .filter(part -> !part.of(rows).isZero())
                .map(part -> new JsonObject()
                        .with("part", part)
                        .with("seconds", part.of(rows))
                        .with("secondsPerToken", pace.perToken(part.of(rows))))
                .toList();
    }

    private static List<String> notices(Answers answers) {
        return Stream.of(
                        Notices.simulation(answers.workload()).stream().toList(),
                        answers.workload().settings().endedHang().map(EndedHang::sentence).stream()
                                .toList(),
                        Notices.failedSteps(answers.workload().steps()).stream().toList(),
                        Notices.lostSamples(answers.workload().losses()),
                        SettingWarnings.of(answers.workload()),
                        answers.slowSteps().notice().stream().toList(),
                        Provenance.sentences(answers),
                        answers.causes().notes())
                .flatMap(List::stream)
                .toList();
    }

    private static JsonObject cause(Causes.Share share) {
        return new JsonObject()
                .with("cause", share.cause())
                .with("seconds", share.time())
                .with("share", share.share())
                .with("meaning", share.cause().meaning);
    }

    private static JsonObject limits(String sentence, Causes causes) {
        return new JsonObject()
                .with("sentence", sentence)
                .with("limitSeconds", causes.limitSeconds())
                .with("chips", causes.chips())
                .with("unplotted", Roofline.unplotted(causes));
    }

    private static JsonObject key(Key key) {
        return new JsonObject()
                .with("family", key.family())
                .with("function", key.function())
                .with("tiles", key.tiles());
    }
}
