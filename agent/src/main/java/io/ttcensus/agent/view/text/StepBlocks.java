package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.steps.SlowSteps;
import java.util.List;

/** Single steps as blocks: the slowest with their culprits, and the rows that grow. */
final class StepBlocks {
    private static final int FEW = 5;

    private StepBlocks() {}

    static void of(Answers answers, Blocks out) {
        List<StepRecord> slow = answers.slowSteps().slowestFirst();
        List<Growth> growth = answers.workload().log().growth();
        if (!slow.isEmpty()) {
            out.heading("Slow steps");
            out.paragraph(answers.slowSteps().summary() + ". --format html or trace shows their timelines.");
            out.bullets(slow.stream().map(SlowSteps::sentence).toList(), out.shown(FEW), "more slow step");
        }
        if (!growth.isEmpty()) {
            out.heading("Rows that get slower as the sequence goes on");
            out.bullets(growth.stream().map(Growth::sentence).toList(), out.shown(FEW), "more row");
        }
    }
}
