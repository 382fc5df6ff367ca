package io.ttcensus.agent.view.text;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Growth;
import io.ttcensus.census.model.StepRecord;
import io.ttcensus.census.steps.Activity;
import io.ttcensus.census.steps.Hang;
import io.ttcensus.census.steps.SlowSteps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Single steps as blocks: what hangs, the slowest with their culprits, and the rows that grow. */
final class StepBlocks {
    private static final int FEW = 5;

    private StepBlocks() {}

    static List<Block> warnings(Answers answers, Optional<Activity> now) {
        return Stream.concat(
                        now.flatMap(Activity::hang).map(Hang::sentence).stream(), answers.slowSteps().notice().stream())
                .<Block>map(Block.Paragraph::new)
                .toList();
    }

    static List<Block> of(Answers answers, int maxRows) {
        int shown = CensusBlocks.shown(maxRows, FEW);
        List<StepRecord> slow = answers.slowSteps().slowestFirst();
        List<Growth> growth = answers.workload().log().growth();
        List<Block> blocks = new ArrayList<>();
        if (!slow.isEmpty()) {
            blocks.add(new Block.Heading(2, "Slow steps"));
            blocks.add(new Block.Paragraph(
                    answers.slowSteps().summary() + ". --format html or trace shows their timelines."));
            blocks.add(new Block.Bullets(
                    slow.stream().limit(shown).map(SlowSteps::sentence).toList()));
            blocks.addAll(CensusBlocks.more(slow.size() - shown, "more slow step"));
        }
        if (!growth.isEmpty()) {
            blocks.add(new Block.Heading(2, "Rows that get slower as the sequence goes on"));
            blocks.add(new Block.Bullets(
                    growth.stream().limit(shown).map(Growth::sentence).toList()));
            blocks.addAll(CensusBlocks.more(growth.size() - shown, "more row"));
        }
        return blocks;
    }
}
