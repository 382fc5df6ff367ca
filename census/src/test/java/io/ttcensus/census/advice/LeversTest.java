package io.ttcensus.census.advice;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.Fit;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.text.Units;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeversTest {
    @Test
    void leversArePricedForEachTokenAndRanked() {
        Planted planted = new Planted()
                .tokens(10)
                .clean("eltwise/add/4", 100, 60 + 1.7 * 4)
                .clean("eltwise/add/128", 100, 60 + 1.7 * 128)
                .clean("eltwise/add/384", 200, 60 + 1.7 * 384)
                .clean("gdn/conv/256", 4, 738.2)
                .replayed("gdn/conv/256", 4, 4502);

        // 40 descriptors a token become 20, and 0.4 replays a token become clean.
        assertThat(perToken(planted)).containsExactly("end_replays gdn/conv/256 1.506 ms", "merge eltwise 1.200 ms");
    }

    @Test
    void nothingIsPricedFromALineThatIsNotTrusted() {
        Planted planted = new Planted()
                .tokens(1)
                .clean("two/f/1", 9, 100)
                .clean("two/f/2", 9, 110)
                .clean("poor/f/1", 9, 100)
                .clean("poor/f/2", 9, 900)
                .clean("poor/f/3", 9, 100);

        assertThat(perToken(planted)).isEmpty();
    }

    @Test
    void aDescriptorThatRunsOnceAStepHasNothingToMergeWith() {
        Planted planted = new Planted()
                .tokens(30)
                .clean("f/g/1", 10, 61)
                .clean("f/g/2", 10, 62)
                .clean("f/g/3", 10, 63);

        assertThat(perToken(planted)).isEmpty();
    }

    @Test
    void withSeveralChipsASavingIsWhatTheLastToFinishGains() {
        Planted planted = new Planted().tokens(1);
        planted.onChip(0).clean("a/f/1", 1, 1000).replayed("a/f/1", 1, 5000);
        planted.onChip(1).clean("a/f/1", 5, 1000);

        assertThat(perToken(planted)).containsExactly("end_replays a/f/1 1.000 ms", "balance chip 0 500.0 µs");
    }

    @Test
    void aFixedCostThatCannotBeToldFromZeroIsNotPriced() {
        Planted planted = new Planted()
                .tokens(1)
                .clean("f/g/100", 9, 103)
                .clean("f/g/200", 9, 195)
                .clean("f/g/300", 9, 302)
                .clean("f/g/400", 9, 398);
        Fit.Line line = (Fit.Line) Family.allOf(planted.workload()).getFirst().fit();

        assertThat(line.verdict() == Verdict.GOOD && line.fixedSeconds() > 0).isTrue();
        assertThat(perToken(planted)).isEmpty();
    }

    @Test
    void batchesCountTowardsAChipsTimeAndNothingIsPricedWhenMuchWentUnrecorded() {
        Planted planted = new Planted()
                .tokens(1)
                .onChip(1)
                .clean("a/f/1", 2, 1000)
                .onChip(0)
                .clean("a/f/1", 1, 1000)
                .atDepth(4)
                .clean("b/f/1", 1, 9000);
        assertThat(perToken(planted)).containsExactly("balance chip 0 4.000 ms");

        assertThat(perToken(planted.clean("a/f/1", 1, Double.NaN))).isEmpty();
    }

    private static List<String> perToken(Planted planted) {
        Answers answers = Answers.of(planted.workload());
        return answers.levers().stream()
                .map(lever -> lever.kind().label() + " " + lever.target() + " "
                        + Units.time(answers.pace()
                                .perToken(lever.saving().seconds())
                                .orElseThrow()))
                .toList();
    }
}
