package io.ttcensus.agent.source.card;

import io.ttcensus.agent.export.Series;
import io.ttcensus.census.model.CardIdentity;
import java.util.List;
import java.util.Optional;

/**
 * All that one poll found out about one card.
 *
 * @param descriptive the series that stay true however old the reading is: identity and counts of refusals
 * @param measured the series that go stale
 * @param holders the pids that have it open
 */
record Reading(
        long startNanos,
        Optional<Fault> fault,
        CardIdentity identity,
        List<Series> descriptive,
        List<Series> measured,
        List<Long> holders) {}
