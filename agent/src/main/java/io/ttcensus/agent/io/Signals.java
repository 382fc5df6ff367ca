package io.ttcensus.agent.io;

import io.ttcensus.bindings.posix.Signal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Catches signals. A shutdown hook could not tell which it was, or choose the exit status. */
public final class Signals {
    private static final List<Signal> ENDING = List.of(Signal.TERM, Signal.INT, Signal.HUP);

    private Signals() {}

    /** Completes at the first signal that asks this process to end. */
    public static CompletableFuture<Signal> firstEnding() {
        CompletableFuture<Signal> ending = new CompletableFuture<>();
        handle(ENDING, ending::complete);
        return ending;
    }

    /** From now on these go to {@code handler}, on another thread, in place of what they would do. */
    public static void handle(List<Signal> signals, Consumer<Signal> handler) {
        // By reflection, because javac's warning about sun.misc.Signal cannot be suppressed. The class is supported.
        try {
            Class<?> type = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle accept = MethodHandles.lookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                    .bindTo(handler);
            for (Signal signal : signals) {
                MethodHandle bound = MethodHandles.dropArguments(accept.bindTo(signal), 0, type);
                type.getMethod("handle", type, handlerType)
                        .invoke(
                                null,
                                type.getConstructor(String.class).newInstance(signal.name()),
                                MethodHandleProxies.asInterfaceInstance(handlerType, bound));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the jdk.unsupported module", e);
        }
    }
}
