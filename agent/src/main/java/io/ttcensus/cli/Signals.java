package io.ttcensus.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Catches the signals that ask a process to end. A shutdown hook could not tell which it was, or choose the status. */
final class Signals {
    private static final List<String> ENDING = List.of("TERM", "INT", "HUP");

    private Signals() {}

    /** Gives {@code handler} the signal's name, on another thread, instead of exiting. */
    static void onEnding(Consumer<String> handler) {
        // By reflection, because javac's warning about sun.misc.Signal cannot be suppressed. The class is supported.
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle accept = MethodHandles.lookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                    .bindTo(handler);
            for (String name : ENDING) {
                MethodHandle named = MethodHandles.dropArguments(accept.bindTo(name), 0, signal);
                signal.getMethod("handle", signal, handlerType)
                        .invoke(
                                null,
                                signal.getConstructor(String.class).newInstance(name),
                                MethodHandleProxies.asInterfaceInstance(handlerType, named));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java runtime lacks the jdk.unsupported module", e);
        }
    }

    /** Completes at the first of them. */
    static CompletableFuture<String> firstEnding() {
        CompletableFuture<String> ending = new CompletableFuture<>();
        onEnding(ending::complete);
        return ending;
    }
}
