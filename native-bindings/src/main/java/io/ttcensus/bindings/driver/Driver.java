package io.ttcensus.bindings.driver;

import java.io.IOException;
import java.nio.file.Path;

/** The kernel driver as its device nodes show it. */
@FunctionalInterface
public interface Driver {
    /**
     * Opens a node, asks what it is and closes it again. An answer is no sign of health: the driver gives one for a
     * card that has left the bus.
     */
    NodeInfo describe(Path node) throws IOException;
}
