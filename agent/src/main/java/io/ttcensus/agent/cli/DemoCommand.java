package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.posix.Signal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Runs the agent and a simulated model server. No card is needed.",
        footer = {
            "",
            "The server stalls after 10 s. While it runs, type stall, hang or slow-chip to cause that fault.",
            "",
            "Example: ttcensus demo --hang 30s --seconds 60"
        })
final class DemoCommand extends Subcommand {
    private static final Duration SIGNAL_LAG = Duration.ofMillis(500);
    private static final String SOON = "2s";

    @Mixin
    private ServeOptions options;

    @Option(names = "--seconds", paramLabel = "N", description = "Stop after this long. Default: at Ctrl-C")
    private @Nullable Double seconds;

    @Option(
            names = "--stall",
            paramLabel = "AFTER",
            arity = "0..1",
            fallbackValue = SOON,
            description = "Stall one op, this long after the start. AFTER is ${FALLBACK-VALUE} if it is left out.")
    private @Nullable Duration stall;

    @Option(
            names = "--hang",
            paramLabel = "AFTER",
            arity = "0..1",
            fallbackValue = SOON,
            description = "Likewise, hang in one op, until the server gives up.")
    private @Nullable Duration hang;

    @Option(
            names = "--slow-chip",
            paramLabel = "AFTER",
            arity = "0..1",
            fallbackValue = SOON,
            description = "Likewise, make one chip slower than the others.")
    private @Nullable Duration slowChip;

    @Override
    public Integer call() {
        Converters.require(seconds == null || (seconds > 0 && seconds < 1e9), "--seconds", "a number above 0");
        CompletableFuture<Signal> ending = Signals.firstEnding();
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            AgentOptions chosen = options.toAgentOptions(folder.path());
            DemoServer server = new DemoServer(folder.path());
            server.addPastRuns(chosen);
            // Its made-up figures are never pushed to a collector.
            try (Agent agent = new Agent(chosen, Optional.empty())) {
                Process decode = server.start(chosen.segments(), faults());
                try {
                    announce(agent.url());
                    return waitFor(ending, decode, agent);
                } finally {
                    decode.destroyForcibly().onExit().join();
                }
            }
        }
    }

    private Map<String, Duration> faults() {
        Map<String, Duration> faults = new TreeMap<>();
        Optional.ofNullable(stall).ifPresent(after -> faults.put("stall", after));
        Optional.ofNullable(hang).ifPresent(after -> faults.put("hang", after));
        Optional.ofNullable(slowChip).ifPresent(after -> faults.put("slow-chip", after));
        return faults;
    }

    private void announce(String url) {
        console.say("this is a demo, and no card is involved: a model server on four chips is simulated");
        console.print(url + "/\n");
        console.say("open that page in a browser. Prometheus can scrape " + url + "/metrics");
        console.say("for a table, run \"ttcensus report " + url + "\". Ctrl-C stops the demo");
        if (console.isTerminal().test(0)) {
            console.say("to cause a fault, type stall, hang or slow-chip, and press Enter");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private int waitFor(CompletableFuture<Signal> signal, Process decode, Agent agent) {
        CompletableFuture<Boolean> ending = signal.thenApply(_ -> true);
        if (seconds != null) {
            ending.completeOnTimeout(true, (long) (seconds * 1000), TimeUnit.MILLISECONDS);
        }
        agent.serveUntil(CompletableFuture.anyOf(ending, decode.onExit()));
        // Ctrl-C reaches both processes, and the decode may be seen to end first.
        if (!ending.completeOnTimeout(false, SIGNAL_LAG.toMillis(), TimeUnit.MILLISECONDS)
                .join()) {
            console.say("the simulated server ended by itself, with status " + decode.exitValue());
            return Main.CHECK_FAILED;
        }
        return 0;
    }
}
