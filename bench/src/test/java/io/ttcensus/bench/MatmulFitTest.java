package io.ttcensus.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.census.limits.MatmulConstant;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.model.Architecture;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MatmulFitTest {
    private static List<Evidence> rows() throws IOException {
        return Evidence.read(TestData.realProfile("../evidence/matmuls.csv"));
    }

    @Test
    void theShippedConstantsAreThoseThatTheEvidenceGives() throws IOException {
        MatmulModel fitted = MatmulFit.fit(rows());

        for (MatmulConstant constant : MatmulConstant.values()) {
            for (Architecture chip : Architecture.values()) {
                assertThat(constant.on(chip))
                        .as("%s on %s", constant, chip)
                        .isCloseTo(fitted.constants().applyAsDouble(constant, chip), withinPercentage(1));
            }
        }
    }

    @Test
    void aLargePromiseWasHardlyEverSlower() throws IOException {
        List<Scores.Promise> promises = Scores.promises(rows().stream()
                .map(row -> new Scores.Prediction(row, row.predictedBy(MatmulModel.FITTED)))
                .toList());

        assertThat(promises).hasSizeGreaterThan(1000);
        assertThat(Scores.slowerShare(promises)).isLessThanOrEqualTo(0.02);
    }

    @Test
    void sourcesThatTheFitHasNotSeenArePredictedWell() throws IOException {
        List<Scores.Prediction> all = MatmulFit.leftOut(rows());
        List<Scores.Prediction> decode =
                all.stream().filter(Scores.Prediction::isOfDecode).toList();

        assertThat(Scores.error(decode, 0.5)).isLessThanOrEqualTo(0.06);
        assertThat(Scores.error(decode, 0.9)).isLessThanOrEqualTo(0.18);
        assertThat(Scores.error(all, 0.5)).isLessThanOrEqualTo(0.10);
        assertThat(Scores.error(all, 0.9)).isLessThanOrEqualTo(0.30);
    }
}
