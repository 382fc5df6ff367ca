package io.ttcensus.agent.cli;

import java.nio.file.Path;
import java.util.function.LongConsumer;

/** Shows on a terminal how far a long import has come, and clears the line afterwards. */
final class Progress implements AutoCloseable {
    private static final long FIRST_BYTES = 32 << 20;
    private static final long EVERY_BYTES = 8 << 20;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Console console;
    private long nextBytes;
    private boolean shown;

    Progress(Console console) {
        this.console = console;
    }

    /** A listener for the number of the file's bytes read so far. */
    LongConsumer of(Path file) {
        long size = file.toFile().length();
        nextBytes = FIRST_BYTES;
        return bytes -> {
            if (bytes >= nextBytes) {
                nextBytes = bytes + EVERY_BYTES;
                show("reading: " + (bytes >> 20) + (size > 0 ? " of " + (size >> 20) : "") + " MiB");
            }
        };
    }

    private void show(String text) {
        if (shown || console.isTerminal().test(2)) {
            console.err().print(CLEAR_LINE + text);
            console.err().flush();
            shown = true;
        }
    }

    @Override
    public void close() {
        if (shown) {
            show("");
        }
    }
}
