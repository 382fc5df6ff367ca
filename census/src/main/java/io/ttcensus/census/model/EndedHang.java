package io.ttcensus.census.model;

import io.ttcensus.census.model.text.Units;
import java.time.Instant;

/**
 * A process that ended while its workload hung.
 *
 * @param cause the hang as it was last seen, as a clause
 */
public record EndedHang(Instant at, String cause) {
    public String sentence() {
        return "A process ended in a hang at %s. Its last known state: %s.".formatted(Units.moment(at), cause);
    }
}
