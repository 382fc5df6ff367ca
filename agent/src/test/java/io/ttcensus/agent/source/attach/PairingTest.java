package io.ttcensus.agent.source.attach;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.source.attach.Outcome.Completed;
import io.ttcensus.agent.source.attach.Outcome.Failed;
import io.ttcensus.agent.source.attach.Spec.Value;
import io.ttcensus.bindings.uprobe.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PairingTest {
    private static final int SUBMIT = 0;
    private static final int RETURN = 1;
    private static final int INNER_SUBMIT = 2;
    private static final int INNER_RETURN = 3;
    private static final int REARM = 4;
    private static final int OTHER_REARM = 5;
    private static final int TOKEN = 6;
    private static final int TRACE = 7;
    private static final int WAIT = 8;
    private static final long FRAME = 1000;

    private final List<Outcome> outcomes = new ArrayList<>();
    private final Pairing pairing = new Pairing(
            List.of(
                    Role.Submit.of(0, family(new Value.Constant("1"))),
                    new Role.Return(0, result -> result == 0),
                    Role.Submit.of(1, family(new Value.Argument(1))),
                    new Role.Return(1, result -> result == 0),
                    new Role.Rearm(Set.of(0)),
                    new Role.Rearm(Set.of(1)),
                    new Role.Token(false),
                    new Role.Token(true),
                    new Role.UntimedWait()),
            outcomes::add);

    private static Spec.Family family(Value copies) {
        Value name = new Value.Constant("f");
        return new Spec.Family(
                new Spec.Symbol("", "submit", ""),
                List.of(),
                _ -> true,
                name,
                name,
                new Value.Argument(1),
                copies,
                new Value.Constant("0"));
    }

    private static Subject tiles(int tiles) {
        return new Subject(0, "f", "f", tiles);
    }

    private void hit(long nanos, int thread, int site, long frame, int number) {
        pairing.accept(new Event.Hit(nanos, thread, site, frame, List.of(number), List.of()));
    }

    private void hit(long nanos, int site, int number) {
        hit(nanos, 1, site, FRAME, number);
    }

    private void call(long from, long to, int tiles, int result) {
        hit(from, SUBMIT, tiles);
        hit(to, RETURN, result);
    }

    private static Outcome step(long nanos, long busyNanos) {
        return new Outcome.Step(nanos, OptionalLong.of(busyNanos));
    }

    @Test
    void timeInWhichThreadsOverlapIsBusyOnceAndACallThatSpansATokenIsShared() {
        hit(0, TOKEN, 0);
        hit(5, 3, SUBMIT, FRAME, 8);
        hit(8, 3, RETURN, FRAME, 1);
        hit(10, 2, SUBMIT, FRAME, 8);
        call(20, 30, 8, 0);
        call(35, 50, 8, 0);
        hit(45, 2, RETURN, FRAME, 0);
        hit(90, 2, SUBMIT, FRAME, 8);
        hit(100, TOKEN, 0);
        hit(120, 2, RETURN, FRAME, 0);
        pairing.accept(new Event.ThreadEnded(130, 3));
        hit(200, TOKEN, 0);
        assertThat(outcomes)
                .filteredOn(Outcome.Step.class::isInstance)
                .containsExactly(step(100, 3 + 40 + 10), step(100, 20));
    }

    @Test
    void anUntimedWaitEndsAStepWhichIsNotTimedIfIdleTimeMayBeInIt() {
        hit(10, TRACE, 0);
        hit(20, TRACE, 0);
        hit(30, WAIT, 0);
        hit(50, TRACE, 0);
        hit(60, WAIT, 0);
        hit(2_000_000_000, TRACE, 0);
        assertThat(outcomes).containsExactly(new Outcome.UntimedStep(), step(40, 0), new Outcome.UntimedStep());
    }

    @Test
    void aRecoveryRunsFromTheFirstEntryToTheLastReturn() {
        call(10, 20, 8, -1);
        hit(25, REARM, 0);
        call(30, 40, 8, -1);
        hit(45, REARM, 0);
        call(50, 60, 8, 0);
        assertThat(outcomes).containsExactly(new Completed(tiles(8), 1, 0, 50, 2));
    }

    @Test
    void aRearmCountsOnlyOnItsOwnThreadForItsOwnFamilyAndWithinADescriptor() {
        hit(5, REARM, 0);
        hit(10, SUBMIT, 8);
        hit(11, 2, REARM, FRAME, 0);
        hit(12, OTHER_REARM, 0);
        hit(20, RETURN, 0);
        assertThat(outcomes).containsExactly(new Completed(tiles(8), 1, 0, 10, 0));
    }

    @Test
    void aRefusalIsAFailureUnlessARearmAndTheSameDescriptorFollow() {
        call(10, 20, 8, -1);
        call(30, 40, 8, -1);
        hit(45, REARM, 0);
        call(50, 60, 16, -1);
        hit(65, REARM, 0);
        hit(70, TOKEN, 0);
        call(80, 90, 16, -1);
        pairing.accept(new Event.ThreadEnded(95, 1));
        assertThat(outcomes)
                .containsExactly(
                        new Failed(tiles(8), 0, 10, 0),
                        new Failed(tiles(8), 0, 10, 1),
                        new Failed(tiles(16), 0, 10, 1),
                        new Outcome.UntimedStep(),
                        new Failed(tiles(16), 10, 10, 0));
    }

    @Test
    void aRefusalJustBeforeDetachingIsNotCalledAFailure() {
        call(10, 20, 8, -1);
        pairing.detach();
        assertThat(outcomes).containsExactly(new Outcome.Unjoined(1));
    }

    @Test
    void aSubmitInsideAnotherGivesItsCopiesAndNoSecondDescriptor() {
        for (long innerFrame : List.of(FRAME - 64, FRAME)) {
            hit(10, SUBMIT, 8);
            hit(11, 1, INNER_SUBMIT, innerFrame, 4);
            hit(19, 1, INNER_RETURN, innerFrame, 0);
            hit(20, RETURN, 0);
        }
        assertThat(outcomes)
                .containsExactly(new Completed(tiles(8), 4, 0, 10, 0), new Completed(tiles(8), 4, 0, 10, 0));
    }

    @Test
    void noDescriptorOrStepIsTimedAcrossAGap() {
        hit(1, TOKEN, 0);
        hit(10, SUBMIT, 8);
        pairing.accept(new Event.Gap(15));
        hit(900, RETURN, 0);
        call(910, 920, 8, 0);
        hit(930, TOKEN, 0);
        hit(990, TOKEN, 0);
        assertThat(outcomes)
                .containsExactly(
                        new Outcome.UntimedStep(),
                        new Outcome.Lost(1),
                        new Outcome.Lost(1),
                        new Completed(tiles(8), 1, 0, 10, 0),
                        new Outcome.UntimedStep(),
                        step(60, 0));
    }

    @Test
    void aRecoveryThatMayHaveBegunInAGapIsNotTimed() {
        pairing.accept(new Event.Gap(5));
        call(10, 20, 8, -1);
        hit(25, REARM, 0);
        call(30, 40, 8, 0);
        call(50, 60, 8, 0);
        assertThat(outcomes).containsExactly(new Outcome.Lost(2), new Completed(tiles(8), 1, 0, 10, 0));
    }

    @Test
    void tracesUpToAWaitAreOneStepAndALongPauseIsNoPartOfIt() {
        hit(0, TRACE, 0);
        hit(5, TRACE, 0);
        call(10, 90, 1, 0);
        hit(100, TRACE, 0);
        hit(105, TRACE, 0);
        call(110, 170, 1, 0);
        hit(2_000_000_000, TRACE, 0);

        assertThat(outcomes)
                .filteredOn(outcome -> !(outcome instanceof Completed))
                .containsExactly(new Outcome.UntimedStep(), step(100, 80), step(70, 60));
    }
}
