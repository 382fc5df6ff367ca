package io.ttcensus.probe;

import static io.ttcensus.testing.StepLines.repeat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.answers.Provenance;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.Latency.Phase;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.steps.InterTokenLatency;
import io.ttcensus.census.steps.Pace;
import org.junit.jupiter.api.Test;

class RequestsTest extends EachBuild {
    private InterTokenLatency latency() {
        return InterTokenLatency.of(workload().steps().latency()).orElseThrow();
    }

    @Test
    void aWaitIsDividedIntoItsPhasesAndANewUserWaitsOnlyFromItsFirstToken() {
        run("""
        requests 2 1
        sleep 0.05
        workload w-prefill NULL
        step-begin 0
        sleep 0.3
        step-end 0 8000 -1 -1
        requests 3 0
        workload w NULL
        step-begin 0
        sleep 0.1
        step-end 0 3 -1 -1
        requests 0 0
        """);
        Latency.Load all = latency().total();

        assertThat(all.timeIn(Phase.HOST).seconds()).isBetween(2 * 0.05, 2 * 0.25);
        assertThat(all.timeIn(Phase.PREFILL).seconds()).isBetween(2 * 0.3, 2 * 0.5);
        assertThat(all.timeIn(Phase.DECODE).seconds()).isBetween(3 * 0.1, 3 * 0.3);
        assertThat(latency().longest()).map(Latency.Gap::users).containsExactly(2L, 1L);
        assertThat(InterTokenLatency.sentence(latency().longest().getFirst()))
                .startsWith("a prefill of 8,000 prompt tokens held 2 users for ");
        assertThat(workload().steps().deliveredTokens()).isEqualTo(6);
    }

    @Test
    void aPauseIsIdleWithoutRequestsHoweverShortAndPartOfAStepWithThemHoweverLong() {
        run("key 0 f g 1\nrequests 1 0\n" + repeat(10, "begin 0\nend 0\nstep 1\n") + """
        requests 0 0
        sleep 0.5
        requests 1 0
        begin 0
        end 0
        step 1
        sleep 1.1
        begin 0
        end 0
        step 1
        """);
        Steps steps = workload().steps();

        assertThat(steps.time().seconds()).isBetween(1.1, 1.5);
        assertThat(steps.time(StepCounter.ACTIVE_TIME).seconds()).isBetween(1.1, 1.5);
        assertThat(steps.log().slowestFirst().getFirst().time().seconds()).isBetween(1.1, 1.5);
        assertThat(steps.time(StepCounter.ASSUMED_IDLE_TIME).isZero()).isTrue();
    }

    @Test
    void aSourceThatShowsNothingSaysHowMuchTimeItTookForIdle() {
        run("step-begin 0\nstep-end 0 1 -1 -1\nsleep 1.1\nstep-begin 0\nstep-end 0 1 -1 -1\n");

        assertThat(workload().steps().hasUsers()).isFalse();
        assertThat(Provenance.sentences(Answers.of(workload())))
                .anyMatch(text -> text.matches("Pauses of a second or more, 1\\.\\d+ s in all, were taken for idle.*"));
    }

    @Test
    void throughputCoversAllTimeWhenThePeriodsNoLongerDo() {
        run(repeat(1000, "delivery 1 1e-4 0 0\nsleep 4e-4\n") + repeat(256, "delivery 1 1e-4 1 0\nsleep 4e-4\n"));

        assertThat(workload().steps().periods().knownSinceNanos()).isPositive();
        assertThat(new Pace(workload().steps()).throughput().orElseThrow()).isCloseTo(256 / 0.1256, within(1.0));
    }

    @Test
    void percentilesAreByTheNumberOfUsersWhichIsRoundedUpAbove32() {
        run(repeat(98, "wait 4 0.02 0 0\ndelivery 4 0.02 4 0\n")
                + repeat(2, "wait 4 0.02 0.5 100\ndelivery 4 0.52 4 0\n")
                + "wait 33 0.05 0 0\ndelivery 33 0.05 33 0\nwait -1 nan -1 0\n");
        InterTokenLatency.AtLoad four = latency().byUsers().getFirst();

        assertThat(latency().byUsers()).map(InterTokenLatency.AtLoad::users).containsExactly(4L, 36L);
        assertThat(four.throughputTokensPerSecond()).isCloseTo(400 / 3.0, within(1e-6));
        assertThat(four.p50Seconds().orElseThrow()).isCloseTo(0.02, within(4e-4));
        assertThat(four.p99Seconds().orElseThrow()).isCloseTo(0.52, within(0.01));
        assertThat(latency().maxSeconds()).hasValue(0.52);
    }

    @Test
    void aPrefillCostsThroughputAndLatencyAtTheSameNumberOfUsers() {
        run(repeat(10, "wait 3 0.02 0 0\ndelivery 3 0.02 3 0\n")
                + "delivery 3 0.48 0 1\nwait 4 0.02 0.48 100\ndelivery 4 0.02 4 0\n");
        InterTokenLatency.AtLoad three = latency().byUsers().getFirst();
        InterTokenLatency.AtLoad four = latency().byUsers().getLast();

        assertThat(three.throughputTokensPerSecond()).isCloseTo(3 / 0.02, within(1e-6));
        assertThat(three.p99Seconds().orElseThrow()).isCloseTo(0.02, within(4e-4));
        assertThat(four.throughputTokensPerSecond()).isCloseTo(4 / 0.5, within(1e-6));
        assertThat(four.p99Seconds().orElseThrow()).isCloseTo(0.5, within(0.01));
    }

    @Test
    void timeAfterTheLastTokensStaysWithTheUsersWhoLeft() {
        run("requests 2 0\ndelivery 2 0.02 2 0\ndelivery 2 0.5 0 0\nrequests 0 0\n"
                + "requests 1 0\nwait 1 0.02 0 0\ndelivery 1 0.02 1 0\n");

        assertThat(latency().total().time().seconds()).isCloseTo(0.54, within(1e-6));
        assertThat(latency().byUsers().getFirst().throughputTokensPerSecond()).isCloseTo(1 / 0.02, within(1e-6));
    }

    @Test
    void aFailedStepHasItsTimeAndNoTokenAndIsNoPartOfTheNext() {
        run("step-begin 0\nsleep 0.3\nfail 0\nfail 0\nstep-end 0 9 -1 -1\nstep-begin 0\nstep-end 0 1 -1 -1\n");
        Steps steps = workload().steps();

        assertThat(steps.count(StepCounter.FAILED_STEPS)).isEqualTo(1);
        assertThat(steps.time(StepCounter.FAILED_TIME).seconds()).isGreaterThan(0.3);
        assertThat(steps.tokens()).isEqualTo(1);
        assertThat(steps.time().seconds()).isLessThan(0.3);
    }
}
