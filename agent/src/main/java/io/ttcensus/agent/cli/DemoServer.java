package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Heap;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.source.card.CardJoin;
import io.ttcensus.agent.source.ledger.Capacity;
import io.ttcensus.agent.source.ledger.Folders;
import io.ttcensus.agent.source.ledger.Ledger;
import io.ttcensus.bindings.sdk.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The bundled simulation of a model server, which is unpacked into {@code folder}. */
record DemoServer(Path folder) {
    private static final Build EARLIER = new Build("1.0", 8);
    private static final Build PRESENT = new Build("1.1", 1);
    private static final int STEPS_OF_A_PAST_RUN = 600;

    /** The builds differ only in their matmuls' {@code in0_block_w}. */
    private record Build(String name, int blockWidth) {}

    /** Runs the present build until it is stopped. {@code faults} gives the time from its start to each. */
    Process start(Path segments, Map<String, Duration> faults) {
        return start(PRESENT, segments, Duration.ZERO, 0, faults);
    }

    /**
     * Gives a new history a run of each build. They are recorded as if before a reboot, so that they are in the history and
     * not in the live totals.
     */
    void addPastRuns(AgentOptions options) {
        if (!OptionalFiles.list(options.state()).isEmpty()) {
            return;
        }
        Path segments = folder.resolve("past");
        try (Ledger ledger = new Ledger(
                new Folders(segments, options.state(), List.of()),
                options.fitWindow(),
                options.retain(),
                options.history(),
                Capacity.in(Heap.mostBytes(), options.maxSeries(), _ -> 0, 1),
                new CardJoin(1),
                new Ledger.Time(System::nanoTime, InstantSource.system(), "before the demo"))) {
            record(EARLIER, segments, Duration.ofMinutes(20));
            ledger.poll();
            record(PRESENT, segments, Duration.ofMinutes(10));
            ledger.poll();
        }
    }

    private void record(Build build, Path segments, Duration ago) {
        start(build, segments, ago, STEPS_OF_A_PAST_RUN, Map.of()).onExit().join();
    }

    private Process start(Build build, Path segments, Duration ago, int steps, Map<String, Duration> faults) {
        try {
            List<Object> words =
                    new ArrayList<>(List.of(Bundle.writeDemoServer(folder), build.blockWidth, ago.toSeconds(), steps));
            faults.forEach((fault, after) -> words.addAll(List.of(fault, (double) after.toMillis() / 1000)));
            ProcessBuilder server =
                    new ProcessBuilder(words.stream().map(String::valueOf).toList()).inheritIO();
            Map<String, String> environment = server.environment();
            environment.keySet().removeIf(name -> name.startsWith("TTCENSUS_") || name.startsWith("PN_TT_"));
            // A wait for one of this host's CPUs takes none of the simulation's time.
            environment.put("TTCENSUS_SCHEDSTAT", "/dev/null");
            environment.put("TTCENSUS_DIR", segments.toString());
            environment.put("TTCENSUS_BUILD", build.name);
            return server.start();
        } catch (IOException e) {
            throw cannotStart(e);
        }
    }

    static BadInputException cannotStart(IOException cause) {
        return BadInputException.cannot(
                "start the demo's program",
                cause,
                "set TTCENSUS_JAVA_OPTS=-Djava.io.tmpdir=DIR to a folder that is not mounted noexec");
    }
}
