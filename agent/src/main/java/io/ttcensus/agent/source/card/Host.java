package io.ttcensus.agent.source.card;

import io.ttcensus.bindings.driver.Driver;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** What the watcher needs from its environment: the kernel's files, the driver, the clock and the log. */
record Host(Path root, Driver driver, LongSupplier nanoClock, Consumer<String> warnings) {

    Path proc() {
        return root.resolve("proc");
    }

    long nanoTime() {
        return nanoClock.getAsLong();
    }

    void warn(String message) {
        warnings.accept(message);
    }
}
