package io.ttcensus.agent.view.text;

import io.ttcensus.agent.report.Report;
import io.ttcensus.census.answers.Answers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A whole report as blocks, with the conclusions before the figures that they are based on. */
public final class ReportBlocks {
    private ReportBlocks() {}

    public static List<Block> of(Report report, int maxRows) {
        if (!report.ladders().isEmpty()) {
            return LadderView.of(report);
        }
        List<Block> blocks = new ArrayList<>();
        for (Answers answers : report.answers()) {
            blocks.add(new Block.Heading(1, answers.workload().title()));
            report.origin().windowSentence().ifPresent(text -> blocks.add(new Block.Paragraph(text)));
            blocks.addAll(StepBlocks.warnings(
                    answers,
                    Optional.ofNullable(
                            report.activities().get(answers.workload().name()))));
            blocks.addAll(CauseBlocks.lead(answers));
            Block breakdown = new Block.Paragraph(answers.breakdown().sentence());
            if (answers.chips().areSeveral()) {
                blocks.add(breakdown);
            }
            blocks.addAll(CensusBlocks.totals(answers));
            blocks.addAll(AnswerBlocks.pace(answers));
            if (!answers.chips().areSeveral() && answers.pace().hasTokens()) {
                blocks.add(breakdown);
            }
            answers.breakdown().note().ifPresent(note -> blocks.add(new Block.Paragraph(note)));
            blocks.addAll(StepBlocks.of(answers, maxRows));
            if (!answers.rows().isEmpty()) {
                blocks.addAll(CauseBlocks.levers(answers, maxRows));
                blocks.addAll(CauseBlocks.causes(answers, maxRows));
                blocks.addAll(CensusBlocks.families(answers));
                blocks.addAll(AnswerBlocks.chips(answers));
                if (answers.total().ops() > 0 || answers.total().untimedOps() == 0) {
                    blocks.addAll(FitBlocks.of(answers, report.splitting(), maxRows));
                }
                blocks.addAll(CensusBlocks.rows(answers, maxRows));
                blocks.addAll(CensusBlocks.batches(answers));
                blocks.addAll(AnswerBlocks.replays(answers, maxRows));
            }
        }
        if (blocks.isEmpty()) {
            blocks.add(
                    new Block.Paragraph(
                            "Nothing has been recorded. Run a program that is linked with the probe, or try \"ttcensus demo\"."));
        }
        blocks.addAll(CensusBlocks.offCard(report));
        return blocks;
    }
}
