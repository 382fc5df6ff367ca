package io.ttcensus.agent.source.attach;

import io.ttcensus.bindings.uprobe.Event;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One thread's descriptor in progress: inside a submit call, or refused and waiting for its replay. */
final class ThreadCalls {
    private static final int EVENTS_PER_CALL = 2;

    private final Consumer<Outcome> outcomes;
    private @Nullable Bracket open;
    private @Nullable Bracket refused;

    /** After a gap the thread may be part of the way through a recovery, whose start is unknown. */
    private boolean adrift;

    private static final class Bracket {
        final int family;
        final Optional<Subject> subject;
        final long startNanos;
        long frame;
        int copies;
        int rearms;
        int rearmsAtRefusal;
        int nestedCalls;

        Bracket(int family, Optional<Subject> subject, long startNanos) {
            this.family = family;
            this.subject = subject;
            this.startNanos = startNanos;
        }

        boolean isReplayedBy(int otherFamily, Optional<Subject> other) {
            return rearms > rearmsAtRefusal && family == otherFamily && subject.equals(other);
        }
    }

    ThreadCalls(Consumer<Outcome> outcomes, boolean adrift) {
        this.outcomes = outcomes;
        this.adrift = adrift;
    }

    boolean isBusy() {
        return open != null || refused != null;
    }

    Optional<OpenCall> openCall() {
        return Optional.ofNullable(open)
                .flatMap(bracket -> bracket.subject.map(subject -> new OpenCall(subject, bracket.startNanos)));
    }

    void enter(Role.Submit submit, Event.Hit hit) {
        // A tail call takes over its caller's frame.
        if (open != null
                && (hit.frame() < open.frame || (hit.frame() == open.frame && submit.index() != open.family))) {
            open.nestedCalls++;
            open.copies = Math.max(open.copies, submit.copiesOf(hit));
            return;
        }
        abandon();
        Optional<Subject> subject = submit.subjectOf(hit);
        Bracket bracket = refused;
        if (bracket == null || !bracket.isReplayedBy(submit.index(), subject)) {
            giveUp();
            bracket = new Bracket(submit.index(), subject, hit.nanos());
        }
        bracket.frame = hit.frame();
        bracket.copies = submit.copiesOf(hit);
        refused = null;
        open = bracket;
    }

    void leave(Role.Return exit, Event.Hit hit) {
        boolean completed = exit.success().test(hit.numbers().getFirst());
        Bracket bracket = open;
        if (bracket == null || hit.frame() > bracket.frame) {
            abandon();
            outcomes.accept(adrift ? new Outcome.Lost(1) : new Outcome.Unjoined(1));
            adrift = !completed;
            return;
        }
        if (hit.frame() < bracket.frame || exit.index() != bracket.family) {
            return;
        }
        open = null;
        if (completed) {
            long nanos = hit.nanos() - bracket.startNanos;
            settle(bracket.subject.map(subject ->
                    new Outcome.Completed(subject, bracket.copies, bracket.startNanos, nanos, bracket.rearms)));
        } else {
            bracket.rearmsAtRefusal = bracket.rearms;
            refused = bracket;
        }
    }

    void rearm(Role.Rearm rearm) {
        Bracket bracket = open != null ? open : refused;
        if (bracket != null && rearm.families().contains(bracket.family)) {
            bracket.rearms++;
        }
    }

    /** No recovery runs on from one token into the next. */
    void token() {
        giveUp();
        adrift &= open != null;
    }

    void end() {
        abandon();
        giveUp();
    }

    /** Whether a refused descriptor was replayed will never be known. */
    void detach() {
        if (refused != null) {
            outcomes.accept(new Outcome.Unjoined(1));
        }
    }

    /** The call was left without returning, as by longjmp, so what seemed to be nested in it may not have been. */
    private void abandon() {
        if (open != null) {
            outcomes.accept(new Outcome.Unjoined(1L + open.nestedCalls));
            open = null;
        }
    }

    private void giveUp() {
        Bracket bracket = refused;
        if (bracket != null) {
            refused = null;
            settle(bracket.subject.map(subject -> new Outcome.Failed(subject, bracket.rearms)));
        }
    }

    private void settle(Optional<Outcome> outcome) {
        outcomes.accept(adrift ? new Outcome.Lost(EVENTS_PER_CALL) : outcome.orElseGet(() -> new Outcome.Unjoined(1)));
        adrift = false;
    }
}
