package io.ttcensus.agent.io;

import io.ttcensus.bindings.posix.Signal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Catches signals. A shutdown hook could not tell which signal arrived, or choose the exit status. */
public final class Signals {
    private static final List<Signal> ENDING = List.of(Signal.TERM, Signal.INT, Signal.HUP);

    private Signals() {}

    /** Completes at the first signal that asks this process to end. */
    public static CompletableFuture<Signal> firstEnding() {
        CompletableFuture<Signal> ending = new CompletableFuture<>();
        handle(ENDING, ending::complete);
        return ending;
    }

    /** Replaces the default action of these signals with {@code handler}, which runs on another thread. */
    public static void handle(List<Signal> signals, Consumer<Signal> handler) {
        signals.forEach(signal -> org.jline.utils.Signals.register(signal.name(), () -> handler.accept(signal)));
    }
}
