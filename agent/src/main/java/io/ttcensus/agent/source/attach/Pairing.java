package io.ttcensus.agent.source.attach;

import io.ttcensus.bindings.uprobe.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Turns events into outcomes: each thread's calls into descriptors, and all threads' token marks into steps. */
final class Pairing implements Consumer<Event> {
    private static final long IDLE_NANOS = 1_000_000_000;

    private final List<Role> roles;
    private final Consumer<Outcome> outcomes;
    private final Map<Integer, ThreadCalls> threads = new HashMap<>();
    private final BusyTime busy = new BusyTime();
    private boolean hasSubmitted;

    /** When the step began: with the last token, or with its first call if that came after idle time. */
    private OptionalLong stepNanos = OptionalLong.empty();

    /** The latest return of a submit function, or entry into an untimed wait. */
    private long lastWaitNanos;

    private boolean waitHasReturned;
    private boolean hadGap;

    Pairing(List<Role> roles, Consumer<Outcome> outcomes) {
        this.roles = roles;
        this.outcomes = outcomes;
    }

    @Override
    public void accept(Event event) {
        switch (event) {
            case Event.Hit hit -> take(hit);
            case Event.ThreadStarted started -> threads.put(started.thread(), new ThreadCalls(this::pass, false));
            case Event.ThreadEnded ended -> {
                ThreadCalls calls = threads.remove(ended.thread());
                if (calls != null) {
                    calls.end();
                }
            }
            case Event.Gap _ -> {
                long open =
                        threads.values().stream().filter(ThreadCalls::isBusy).count();
                if (open > 0) {
                    outcomes.accept(new Outcome.Lost(open));
                }
                threads.clear();
                stepNanos = OptionalLong.empty();
                hadGap = true;
            }
            case Event.Lost lost -> outcomes.accept(new Outcome.Lost(lost.count()));
        }
    }

    Set<OpenCall> openCalls() {
        return threads.values().stream()
                .flatMap(calls -> calls.openCall().stream())
                .collect(Collectors.toSet());
    }

    /** Called when there will be no more events, although the threads may continue. */
    void detach() {
        threads.values().forEach(ThreadCalls::detach);
        threads.clear();
    }

    private void take(Event.Hit hit) {
        ThreadCalls calls = threads.computeIfAbsent(hit.thread(), _ -> new ThreadCalls(this::pass, hadGap));
        switch (roles.get(hit.site())) {
            case Role.Submit submit -> {
                if (!hasSubmitted && hit.nanos() - stepNanos.orElse(hit.nanos()) >= IDLE_NANOS) {
                    stepNanos = OptionalLong.of(hit.nanos());
                }
                hasSubmitted = true;
                calls.enter(submit, hit);
            }
            case Role.Return exit -> {
                calls.leave(exit, hit);
                lastWaitNanos = hit.nanos();
                waitHasReturned = true;
            }
            case Role.UntimedWait() -> {
                lastWaitNanos = hit.nanos();
                waitHasReturned = false;
            }
            case Role.Rearm rearm -> calls.rearm(rearm);
            case Role.Token(boolean afterWait) -> {
                calls.token();
                token(hit.nanos(), afterWait);
            }
        }
    }

    private void pass(Outcome outcome) {
        outcomes.accept(
                switch (outcome) {
                    case Outcome.Completed(Subject subject, int copies, long start, long nanos, int rearms) ->
                        new Outcome.Completed(subject, copies, addToStep(start, nanos), nanos, rearms);
                    case Outcome.Failed(Subject subject, long start, long nanos, int rearms) ->
                        new Outcome.Failed(subject, addToStep(start, nanos), nanos, rearms);
                    default -> outcome;
                });
    }

    /** Returns the descriptor's start relative to the step's. */
    private long addToStep(long startNanos, long nanos) {
        stepNanos.ifPresent(_ -> busy.add(startNanos, startNanos + nanos));
        return Math.max(0, startNanos - stepNanos.orElse(startNanos));
    }

    private void token(long nanos, boolean afterWait) {
        if (afterWait && stepNanos.isPresent() && lastWaitNanos <= stepNanos.getAsLong()) {
            return;
        }
        long since = stepNanos.orElse(Long.MAX_VALUE);
        boolean paused = afterWait && nanos - lastWaitNanos > IDLE_NANOS;
        long end = paused ? lastWaitNanos : nanos;
        // Without the wait's return, a long wait cannot be told from idle time.
        boolean hasEnd = !paused || waitHasReturned;
        threads.values().forEach(calls -> calls.addUnfinishedTo(busy));
        // One thread's mark can be committed after another's later one.
        outcomes.accept(
                hasEnd && end >= since
                        ? new Outcome.Step(end - since, busy.nanosBetween(since, end))
                        : new Outcome.UntimedStep());
        busy.clear();
        stepNanos = OptionalLong.of(nanos);
        hasSubmitted = threads.values().stream().anyMatch(ThreadCalls::isBusy);
    }
}
