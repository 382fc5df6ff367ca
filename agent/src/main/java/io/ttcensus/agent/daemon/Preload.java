package io.ttcensus.agent.daemon;

import io.ttcensus.bindings.posix.OpenFile;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Sets up the agent's slowest libraries on another thread, while the command line is being read. */
public final class Preload {
    private static volatile CompletableFuture<Void> loading = CompletableFuture.allOf();

    private Preload() {}

    public static void start() {
        loading = CompletableFuture.runAsync(
                () -> {
                    LoggerFactory.getILoggerFactory();
                    OpenFile.link();
                },
                task -> Thread.ofPlatform().name("preload").daemon().start(task));
    }

    /** SLF4J complains about being used while it is set up. */
    static void await() {
        loading.join();
    }
}
