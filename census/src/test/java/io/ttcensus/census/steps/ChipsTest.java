package io.ttcensus.census.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ChipsTest {
    @Test
    void aChipIsSlowWhenItIsSlowerAcrossItsComputeRowsEvenIfItsPeersWaitForIt() {
        Chips chips = chips(chip -> chip == 2 ? 1.2 : 1, chip -> chip == 2 ? 1.2 : 1, chip -> chip == 2 ? 0.5 : 1);

        assertThat(chips.all())
                .filteredOn(Chips.Chip::slow)
                .map(Chips.Chip::device)
                .containsExactly(2L);
        assertThat(chips.all().get(2).slowdown().orElseThrow()).isCloseTo(1.2, within(1e-9));
    }

    @Test
    void oneHeavyRowOrTimeSpentWaitingIsImbalanceAndNoSlowChip() {
        Chips heavy = chips(chip -> chip == 2 ? 3 : 1, _ -> 1, _ -> 1);
        Chips waiting = chips(_ -> 1, _ -> 1, chip -> chip == 2 ? 3 : 1);

        assertThat(List.of(heavy, waiting))
                .allMatch(chips -> chips.isUneven() && chips.all().stream().noneMatch(Chips.Chip::slow));
        assertThat(heavy.differences())
                .containsExactly(new Chips.Difference(Planted.key("Matmul/-/8"), Elapsed.ofNanos(200_000)));
    }

    @Test
    void oneSharedRowIsTooFewToJudgeAChip() {
        Planted planted =
                new Planted().onChip(0).clean("f/g/1", 1, 100).onChip(1).clean("f/g/1", 1, 200);

        assertThat(Answers.of(planted.workload()).chips().all())
                .hasSize(2)
                .allMatch(chip -> chip.slowdown().isEmpty() && !chip.slow());
    }

    @Test
    void theChipsThatTakeLongerAreNamedTogetherWithTheirMargin() {
        assertThat(firstSentence(100, 100, 100, 100, 142, 140, 141, 141))
                .isEqualTo(
                        "Chips 4 to 7 take 41% longer than chips 0 to 3: 141.0 µs against 100.0 µs, for one chip on average.");
        assertThat(firstSentence(200, 100, 200, 200, 100, 100, 100))
                .startsWith("Chips 0, 2 and 3 take 100% longer than chips 1 and 4 to 6:");
        assertThat(firstSentence(100, 150)).isEqualTo("Chip 1 takes 50% longer than chip 0.");
        assertThat(firstSentence(100, 101)).startsWith("The slowest is chip 1");
    }

    private static String firstSentence(int... micros) {
        Planted planted = new Planted();
        for (int chip = 0; chip < micros.length; chip++) {
            planted.onChip(chip).clean("f/g/1", 1, micros[chip]);
        }
        Answers answers = Answers.of(planted.workload());
        return answers.chips().sentences(answers.chipPace()).getFirst();
    }

    private static Chips chips(
            Function<Integer, Number> matmul, Function<Integer, Number> norm, Function<Integer, Number> gather) {
        Planted planted = new Planted();
        for (int chip = 0; chip < 4; chip++) {
            planted.onChip(chip)
                    .clean("Matmul/-/8", 1, 100 * matmul.apply(chip).doubleValue())
                    .clean("LayerNorm/-/8", 1, 50 * norm.apply(chip).doubleValue());
            for (int tiles = 1; tiles <= 9; tiles++) {
                planted.clean(
                        "AllGatherAsync/-/" + tiles, 1, 10 * gather.apply(chip).doubleValue());
            }
        }
        return Answers.of(planted.workload()).chips();
    }
}
