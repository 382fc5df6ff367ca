package io.ttcensus.census.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Summary;
import io.ttcensus.census.model.Planted;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Map;
import org.hipparchus.stat.regression.SimpleRegression;
import org.junit.jupiter.api.Test;

class FitsExplainedTest {
    @Test
    void standardErrorsAgreeWithAnIndependentRegressionOverTheRowsMeans() {
        Planted planted = new Planted();
        SimpleRegression peer = new SimpleRegression();
        Map.of(4, 70.0, 128, 270.0, 384, 730.0, 500, 890.0).forEach((tiles, micros) -> {
            planted.clean("f/g/" + tiles, 7, micros);
            peer.addData(tiles, micros * 1e-6);
        });
        Fit.StandardErrors errors =
                ((Fit.Line) family(planted).fit()).standardErrors().orElseThrow();

        assertThat(errors.fixedSeconds()).isCloseTo(peer.getInterceptStdErr(), withinPercentage(1e-7));
        assertThat(errors.perTileSeconds()).isCloseTo(peer.getSlopeStdErr(), withinPercentage(1e-7));
    }

    @Test
    void twoWidthsAllowNoStandardErrors() {
        Planted planted =
                new Planted().clean("f/g/1", 5, 10).clean("f/h/1", 5, 11).clean("f/g/2", 5, 12);

        assertThat(((Fit.Line) family(planted).fit()).standardErrors()).isEmpty();
    }

    @Test
    void eachFitThatIsNotGoodSaysWhyAndHowToGetABetterOne() {
        assertThat(diagnosis(
                        new Planted().clean("f/g/1", 1, 1).clean("f/g/2", 1, 2).clean("f/g/3", 1, 10)))
                .startsWith("f/g/2 is 116.7% off the line: it takes 2.000 µs where the line predicts 4.333 µs.")
                .contains("--split");
        assertThat(diagnosis(new Planted().clean("f/g/1", 1, 10).clean("f/g/2", 1, 30)))
                .contains("-10.00 µs", "100.0% of the mean of f/g/1", "narrower");
        assertThat(diagnosis(new Planted().clean("f/g/1", 1, 10).clean("f/g/2", 1, 5)))
                .contains("falls by 5.000 µs a tile", "f/g/2");
        assertThat(diagnosis(new Planted().clean("f/g/1", 1, 10).clean("f/g/9", 1, 20)))
                .contains("1 and 9 tiles", "third width");
        assertThat(diagnosis(new Planted().clean("f/g/7", 1, 10))).contains("only at 7 tiles", "two more widths");
        assertThat(diagnosis(new Planted().replayed("f/g/7", 1, 10))).contains("replayed or failed");
        assertThat(diagnosis(new Planted().atDepth(2).clean("f/g/7", 1, 10))).contains("PN_TT_ONCARD_BATCH");
        assertThat(diagnosis(new Planted()
                        .clean("f/g/1", 1, 11)
                        .clean("f/g/2", 1, 12)
                        .clean("f/g/3", 1, 13)))
                .isEmpty();
    }

    @Test
    void functionsOnTheirOwnLinesAreGoodWhereTheirFamilyIsPoor() {
        Planted planted = new Planted().clean("other/g/1", 1, 990);
        List.of(1, 2, 3)
                .forEach(tiles -> planted.clean("f/add/" + tiles, 1, 10 + 10 * tiles)
                        .clean("f/exp/" + tiles, 1, 100 + 100 * tiles));
        Answers answers = Answers.of(planted.workload());

        assertThat(answers.goodShareByFamily()).hasValue(0);
        assertThat(Group.goodShare(answers.functions())).hasValue(0.5);
        assertThat(answers.functionsOfMixedFamilies())
                .map(group -> ((Fit.Line) group.fit()).fixedSeconds())
                .containsExactly(10e-6, 100e-6);
    }

    @Test
    void theSummaryCountsTheFewestRowsThatReachEachShare() {
        Planted planted = new Planted()
                .clean("f/g/1", 1, 1)
                .clean("f/g/2", 1, 50)
                .clean("f/g/3", 1, 9)
                .clean("f/g/4", 4, 10);
        Summary summary = Answers.of(planted.workload()).summary();

        assertThat(summary.rowsCovering()).isEqualTo(Map.of(50, 1, 90, 2, 99, 3));
        assertThat(summary.most()).isEqualTo(Elapsed.ofNanos(50_000));
        assertThat(List.of(1, 2, 3, 4))
                .map(tiles -> summary.heatOf(Planted.key("f/g/" + tiles)).label())
                .containsExactly("cold", "hot", "warm", "hot");
    }

    @Test
    void aRowsDeviationIsThatOfItsSamples() {
        assertThat(family(new Planted()
                                .clean("f/g/1", 1, 100)
                                .clean("f/g/1", 1, 200)
                                .clean("f/g/1", 1, 300))
                        .total()
                        .deviationSeconds()
                        .orElseThrow())
                .isCloseTo(100e-6, withinPercentage(1e-7));
        assertThat(family(new Planted().clean("f/g/1", 1000, 738.2)).total().deviationSeconds())
                .hasValue(0);
    }

    private static Family family(Planted planted) {
        return Family.allOf(planted.workload()).getFirst();
    }

    private static String diagnosis(Planted planted) {
        return FitDiagnosis.of(family(planted).fit(), family(planted).rows())
                .map(diagnosis -> diagnosis.reason() + " " + diagnosis.remedy())
                .orElse("");
    }
}
