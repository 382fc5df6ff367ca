package io.ttcensus.agent.source.card;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a working Blackhole as card 0 and a working Wormhole as card 1, not yet polled. */
abstract class OnHealthyCards {
    @TempDir
    Path root;

    Rig rig;

    @BeforeEach
    void layOutTheCards() {
        rig = new Rig("healthy", root);
    }

    @AfterEach
    void closeTheWatcher() {
        if (rig != null) {
            rig.close();
        }
    }
}
