package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.steps.Activity;
import java.util.List;

/** A whole report as blocks, with the conclusions before the figures that they are based on. */
public final class ReportBlocks {
    private ReportBlocks() {}

    public static List<Block> of(Report report, int maxRows) {
        if (!report.ladders().isEmpty()) {
            return LadderView.of(report);
        }
        Blocks out = new Blocks(maxRows);
        report.hostOpsWarning().ifPresent(out::paragraph);
        for (Answers answers : report.answers()) {
            out.add(new Block.Heading(1, answers.workload().title()));
            Notices.simulation(answers.workload()).ifPresent(out::paragraph);
            report.origin().windowSentence().ifPresent(out::paragraph);
            report.activityOf(answers.workload())
                    .flatMap(Activity::hang)
                    .ifPresent(hang -> out.paragraph(hang.sentence()));
            answers.workload().settings().endedHang().ifPresent(hang -> out.paragraph(hang.sentence()));
            Notices.failedSteps(answers.workload().steps()).ifPresent(out::paragraph);
            answers.latency().ifPresent(latency -> LatencyBlocks.lead(latency, out));
            answers.slowSteps().notice().ifPresent(out::paragraph);
            CauseBlocks.lead(answers, out);
            Block breakdown = new Block.Paragraph(answers.breakdown().sentence());
            if (answers.chips().areSeveral()) {
                out.add(breakdown);
            }
            CensusBlocks.totals(answers, out);
            AnswerBlocks.pace(answers, out);
            if (!answers.chips().areSeveral()
                    && answers.pace().hasTokens()
                    && !answers.rows().isEmpty()) {
                out.add(breakdown);
            }
            answers.breakdown().note().ifPresent(out::paragraph);
            if (!answers.rows().isEmpty()) {
                LeverBlocks.first(answers, out);
                CensusBlocks.families(answers, out);
            }
            answers.latency().ifPresent(latency -> LatencyBlocks.byUsers(latency, out));
            StepBlocks.of(answers, out);
            if (!answers.rows().isEmpty()) {
                LeverBlocks.rest(answers, out);
                CauseBlocks.causes(answers, out);
                AnswerBlocks.chips(answers, out);
                if (answers.total().ops() > 0 || answers.total().untimedOps() == 0) {
                    FitBlocks.of(answers, report.splitting(), out);
                }
                CensusBlocks.rows(answers, out);
                CensusBlocks.batches(answers, out);
                AnswerBlocks.replays(answers, out);
            }
        }
        if (out.all().isEmpty()) {
            out.paragraph(
                    report.origin().kind() == Origin.Kind.HISTORY
                            ? "Nothing was recorded in that time."
                            : "Nothing has been recorded. Run a program that is linked with the probe, or try \"ttcensus demo\".");
        }
        CensusBlocks.offCard(report, out);
        return out.all();
    }
}
