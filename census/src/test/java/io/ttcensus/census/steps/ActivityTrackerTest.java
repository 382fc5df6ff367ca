package io.ttcensus.census.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import io.ttcensus.census.model.time.Scale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ActivityTrackerTest {
    private static final ActivityTracker.Waits NO_WAITS = (workload, silence) -> Optional.empty();
    private static final Activity IDLE = new Activity(Activity.State.IDLE, OptionalDouble.empty(), Optional.empty());

    private final ActivityTracker tracker = new ActivityTracker();
    private Steps steps = Steps.NONE;

    @Test
    void theRateIsThatOfTheLastFiveSecondsAndNotOfAllTime() {
        assertThat(at(0, 100, 1)).isEmpty();
        for (int second = 1; second <= 5; second++) {
            assertThat(at(second, 10, 0.1)).contains(running(10));
        }
        assertThat(at(6, 20, 0.05)).contains(running(12));
    }

    @Test
    void aWorkloadThatStandsStillIsIdleAfterThreeSecondsAndRunsAgainWithItsNextStep() {
        assertThat(at(0, 1, 0.1)).isEmpty();
        assertThat(at(3, 0, 0.1)).isEmpty();
        assertThat(at(4, 0, 0.1)).contains(IDLE);
        assertThat(at(60, 1, 0.25)).contains(running(4));
    }

    @Test
    void theWaitForASlowStepIsNotIdleness() {
        at(0, 1, 10);
        at(10, 1, 10);
        assertThat(at(30, 0, 10)).contains(running(0.1));
        assertThat(at(50, 0, 10)).contains(IDLE);
    }

    @Test
    void aNameThatComesBackStartsAfresh() {
        at(0, 50, 0.1);
        tracker.observe(Map.of(), 1, NO_WAITS);
        steps = Steps.NONE;
        assertThat(at(2, 1, 0.1)).isEmpty();
    }

    private static Activity running(double rate) {
        return new Activity(Activity.State.RUNNING, OptionalDouble.of(rate), Optional.empty());
    }

    private Optional<Activity> at(int second, int moreSteps, double eachSeconds) {
        Elapsed each = Elapsed.ofSeconds(eachSeconds);
        Histogram one = new Histogram(new TreeMap<>(Map.of(Scale.STEPS.bucketOf(each.ceilNanos()), 1L)));
        for (int i = 0; i < moreSteps; i++) {
            steps = steps.plus(Steps.untimed(1, 1)
                    .with(StepCounter.TIMED_TOKENS, 1L)
                    .with(StepCounter.TIME, each)
                    .with(one));
        }
        return Optional.ofNullable(
                tracker.observe(Map.of("w", new ActivityTracker.Progress(steps, 0)), second * 1_000_000_000L, NO_WAITS)
                        .get("w"));
    }
}
