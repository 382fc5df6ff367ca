package io.ttcensus.bindings.driver;

import java.io.IOException;
import java.nio.file.Path;

/** Queries the kernel driver through its device nodes. */
@FunctionalInterface
public interface Driver {
    /**
     * Opens a node, queries its identity and closes it. Success does not mean that the card is healthy: the driver also
     * answers for a card that has left the bus.
     */
    NodeInfo describe(Path node) throws IOException;
}
