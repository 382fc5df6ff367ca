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
    private OptionalLong lastTokenNanos = OptionalLong.empty();
    private long lastReturnNanos;
    private boolean hadGap;

    Pairing(List<Role> roles, Consumer<Outcome> outcomes) {
        this.roles = roles;
        this.outcomes = outcomes;
    }

    @Override
    public void accept(Event event) {
        switch (event) {
            case Event.Hit hit -> take(hit);
            case Event.ThreadStarted started -> threads.put(started.thread(), new ThreadCalls(outcomes, false));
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
                lastTokenNanos = OptionalLong.empty();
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

    /** There will be no more events, though the threads may go on. */
    void detach() {
        threads.values().forEach(ThreadCalls::detach);
        threads.clear();
    }

    private void take(Event.Hit hit) {
        ThreadCalls calls = threads.computeIfAbsent(hit.thread(), _ -> new ThreadCalls(outcomes, hadGap));
        switch (roles.get(hit.site())) {
            case Role.Submit submit -> calls.enter(submit, hit);
            case Role.Return exit -> {
                calls.leave(exit, hit);
                lastReturnNanos = hit.nanos();
            }
            case Role.Rearm rearm -> calls.rearm(rearm);
            case Role.Token(boolean afterWait) -> {
                calls.token();
                token(hit.nanos(), afterWait);
            }
        }
    }

    private void token(long nanos, boolean afterWait) {
        if (afterWait && lastTokenNanos.isPresent() && lastReturnNanos <= lastTokenNanos.getAsLong()) {
            return;
        }
        long since = lastTokenNanos.orElse(Long.MAX_VALUE);
        long end = afterWait && nanos - lastReturnNanos > IDLE_NANOS ? lastReturnNanos : nanos;
        // One thread's mark can be committed after another's later one.
        outcomes.accept(end >= since ? new Outcome.Step(end - since) : new Outcome.UntimedStep());
        lastTokenNanos = OptionalLong.of(nanos);
    }
}
