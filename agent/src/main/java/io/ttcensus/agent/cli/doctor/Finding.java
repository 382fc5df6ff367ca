package io.ttcensus.agent.cli.doctor;

import io.ttcensus.census.model.text.Labelled;
import java.util.Optional;

/** One thing that a check saw. Whatever is not ok has a remedy. */
record Finding(Status status, String detail, Optional<String> remedy) {
    enum Status implements Labelled {
        OK,
        /** Something is missing or at risk, and the rest works. */
        WARNING,
        /** The agent, the probe or a card cannot work. */
        FAILURE
    }

    static Finding ok(String detail) {
        return new Finding(Status.OK, detail, Optional.empty());
    }

    static Finding warning(String detail, String remedy) {
        return new Finding(Status.WARNING, detail, Optional.of(remedy));
    }

    static Finding failure(String detail, String remedy) {
        return new Finding(Status.FAILURE, detail, Optional.of(remedy));
    }
}
