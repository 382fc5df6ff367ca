package io.ttcensus.agent.report;

import io.ttcensus.agent.io.JsonOut;
import io.ttcensus.census.analysis.Answers;
import io.ttcensus.census.analysis.Chips;
import io.ttcensus.census.analysis.Group;
import io.ttcensus.census.analysis.Pace;
import io.ttcensus.census.analysis.ReplayCause;
import io.ttcensus.census.analysis.Summary;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.util.List;
import java.util.Optional;

/** The parts of the JSON report that are worked out from one workload's counts. */
final class AnswersJson implements CensusWriter.Extras {
    private final JsonOut out;
    private final Answers answers;
    private final Pace pace;
    private final Optional<Report.Splitting> splitting;

    AnswersJson(JsonOut out, Answers answers, Optional<Report.Splitting> splitting) {
        this.out = out;
        this.answers = answers;
        this.pace = answers.pace();
        this.splitting = splitting;
    }

    @Override
    public void addTo(Workload workload) {
        writeUnmatched("unmatchedBatchFamilies", workload.settings().unmatchedBatchFamilies());
        writeUnmatched("unmatchedRecordedFamilies", workload.settings().unmatchedRecordedFamilies());
        writePerToken(answers.total(), answers.rows());
        out.object("pace", () -> {
            out.put("tokensPerSecond", pace.tokensPerSecond()).put("tokenSeconds", pace.tokenSeconds());
            Pace.PERCENTILES.forEach(
                    percentile -> out.put("stepP" + percentile + "Seconds", pace.stepSeconds(percentile)));
            out.put("outsideShare", pace.outsideShare()).put("outsideSecondsPerToken", pace.outsideSecondsPerToken());
        });
        if (answers.chips().areSeveral()) {
            out.object("chips", () -> write(answers.chips()));
        }
        out.objects(
                "levers",
                answers.levers(),
                lever -> out.put("lever", lever.kind().label())
                        .put("target", lever.target())
                        .put("savingSeconds", lever.savingSeconds())
                        .put("savingSecondsPerToken", pace.perToken(lever.savingSeconds()))
                        .put("advice", lever.advice()));
        out.objects("replayCauses", answers.causes(), this::write);
        out.object("summary", () -> write(answers.summary()));
        writeGroups(splitting.map(split -> split.groupsOf(workload)));
    }

    @Override
    public void addTo(Family family) {
        FitJson.write(out, family.fit(), family.rows());
        writePerToken(family.total(), family.rows());
        out.objects("functions", Group.byFunction(family), this::write);
    }

    @Override
    public void addTo(Row row) {
        if (row.total().ops() > 0) {
            out.put("meanSeconds", row.total().meanSeconds())
                    .put("deviationSeconds", row.total().deviationSeconds());
        }
        out.put("heat", answers.summary().heatOf(row.key()).label());
        writePerToken(row.total(), List.of(row));
    }

    private void writePerToken(Tally tally, List<Row> rows) {
        if (pace.steps().tokens() > 0) {
            out.object(
                    "perToken",
                    () -> out.put("ops", pace.perToken((double) tally.ops()))
                            .put("seconds", pace.perToken(tally.time()))
                            .put("recoveredOps", pace.perToken((double) tally.recoveredOps()))
                            .put("recoveredSeconds", pace.perToken(tally.recoveredTime()))
                            .put("batchedSeconds", pace.perToken(Row.batchedTime(rows))));
        }
    }

    private void write(Chips chips) {
        out.put("slowestDevice", chips.slowest().device())
                .put("slowestSeconds", chips.slowest().time());
        out.put("fastestDevice", chips.fastest().device())
                .put("sumSeconds", chips.sum())
                .put("uneven", chips.isUneven())
                .put("partial", chips.partial());
        out.objects(
                "devices",
                chips.all(),
                chip -> out.put("device", chip.device())
                        .put("seconds", chip.time())
                        .put("secondsPerToken", pace.perToken(chip.time()))
                        .put("slowdown", chip.slowdown())
                        .put("slow", chip.slow()));
        out.objects("differences", chips.differences(), difference -> {
            new CensusWriter(out).write(difference.key());
            out.put("extraSeconds", difference.extra());
        });
    }

    private void write(ReplayCause cause) {
        new CensusWriter(out).write(cause.key());
        out.put("replays", cause.replays()).put("sentence", cause.sentence());
        out.objects(
                "after", cause.after(), after -> out.put("name", after.name()).put("replays", after.replays()));
    }

    private void write(Summary summary) {
        out.put("totalSeconds", summary.total())
                .put("maxRowSeconds", summary.most())
                .put("rows", summary.rows());
        out.objects(
                "cutoffs",
                summary.rowsCovering().entrySet(),
                cutoff -> out.put("percent", cutoff.getKey()).put("rows", cutoff.getValue()));
    }

    private void writeGroups(Optional<List<Group>> split) {
        out.object("goodShare", () -> {
            out.put("byFamily", answers.goodShareByFamily()).put("byFunction", Group.goodShare(answers.functions()));
            split.ifPresent(groups -> out.put("bySplit", Group.goodShare(groups)));
        });
        split.ifPresent(groups -> out.object(
                "split",
                () -> out.put("columns", splitting.orElseThrow().columns()).objects("groups", groups, group -> {
                    out.put("family", group.family()).put("values", group.values());
                    write(group);
                })));
    }

    private void write(Group group) {
        out.put("function", group.function())
                .put("ops", group.total().ops())
                .put("seconds", group.total().time());
        FitJson.write(out, group.fit(), group.rows());
    }

    private void writeUnmatched(String field, List<NameList.Unmatched> names) {
        out.objects(field, names, name -> out.put("name", name.name()).put("cause", name.cause()));
    }
}
