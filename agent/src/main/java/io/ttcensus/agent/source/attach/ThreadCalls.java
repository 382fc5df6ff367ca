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

    /** Set after a gap, when the thread may be in the middle of a recovery whose start is unknown. */
    private boolean afterGap;

    private static final class Bracket {
        final int family;
        final Optional<Subject> subject;
        final long startNanos;
        long refusedNanos;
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

    ThreadCalls(Consumer<Outcome> outcomes, boolean afterGap) {
        this.outcomes = outcomes;
        this.afterGap = afterGap;
    }

    boolean isBusy() {
        return open != null || refused != null;
    }

    /** A refused descriptor may never be replayed, so only its time up to the refusal is certain. */
    void addUnfinishedTo(BusyTime busy) {
        if (open != null) {
            busy.add(open.startNanos, Long.MAX_VALUE);
        } else if (refused != null) {
            busy.add(refused.startNanos, refused.refusedNanos);
        }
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
            failRefused();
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
            outcomes.accept(afterGap ? new Outcome.Lost(1) : new Outcome.Unjoined(1));
            afterGap = !completed;
            return;
        }
        if (hit.frame() < bracket.frame || exit.index() != bracket.family) {
            return;
        }
        open = null;
        if (completed) {
            long nanos = hit.nanos() - bracket.startNanos;
            emit(bracket.subject.map(subject ->
                    new Outcome.Completed(subject, bracket.copies, bracket.startNanos, nanos, bracket.rearms)));
        } else {
            bracket.rearmsAtRefusal = bracket.rearms;
            bracket.refusedNanos = hit.nanos();
            refused = bracket;
        }
    }

    void rearm(Role.Rearm rearm) {
        Bracket bracket = open != null ? open : refused;
        if (bracket != null && rearm.families().contains(bracket.family)) {
            bracket.rearms++;
        }
    }

    /** A recovery never continues from one token into the next. */
    void token() {
        failRefused();
        afterGap &= open != null;
    }

    void end() {
        abandon();
        failRefused();
    }

    /** A refused descriptor counts as unjoined, since its replay can no longer be seen. */
    void detach() {
        if (refused != null) {
            outcomes.accept(new Outcome.Unjoined(1));
        }
    }

    /** The call was left without returning, as by longjmp. The calls that seemed nested in it count as unjoined too. */
    private void abandon() {
        if (open != null) {
            outcomes.accept(new Outcome.Unjoined(1L + open.nestedCalls));
            open = null;
        }
    }

    private void failRefused() {
        Bracket bracket = refused;
        if (bracket != null) {
            refused = null;
            long nanos = bracket.refusedNanos - bracket.startNanos;
            emit(bracket.subject.map(
                    subject -> new Outcome.Failed(subject, bracket.startNanos, nanos, bracket.rearms)));
        }
    }

    private void emit(Optional<Outcome> outcome) {
        outcomes.accept(
                afterGap ? new Outcome.Lost(EVENTS_PER_CALL) : outcome.orElseGet(() -> new Outcome.Unjoined(1)));
        afterGap = false;
    }
}
