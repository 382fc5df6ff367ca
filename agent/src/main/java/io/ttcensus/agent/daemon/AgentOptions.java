package io.ttcensus.agent.daemon;

import io.ttcensus.agent.io.ListenAddress;
import io.ttcensus.agent.source.history.HistoryLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How the agent is to run.
 *
 * @param earlierStates other folders in which an earlier release may have left its state
 * @param root where {@code dev}, {@code sys} and {@code proc} are found
 */
public record AgentOptions(
        ListenAddress listen,
        Path segments,
        Path state,
        List<Path> earlierStates,
        Path root,
        Duration fitWindow,
        Duration retain,
        HistoryLimits history,
        int maxSeries,
        Optional<Path> webConfig,
        boolean sensorsOnOldDrivers,
        Duration pollPeriod) {}
