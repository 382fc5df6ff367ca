package io.ttcensus.agent.daemon;

import io.ttcensus.agent.io.ListenAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** How the agent is to run. {@code root} is where {@code dev}, {@code sys} and {@code proc} are found. */
public record AgentOptions(
        ListenAddress listen,
        Path segments,
        Optional<Path> state,
        Path root,
        Duration fitWindow,
        Duration retain,
        int maxSeries,
        Optional<Path> webConfig,
        boolean sensorsOnOldDrivers,
        Duration pollPeriod) {}
