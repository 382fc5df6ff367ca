package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.posix.Signal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Runs the agent and a sample decode process. No card is needed.",
        footer = {"", "Example: ttcensus demo --seconds 60"})
final class DemoCommand extends Subcommand {
    private static final Duration SIGNAL_LAG = Duration.ofMillis(500);

    @Mixin
    private ServeOptions options;

    @Option(names = "--seconds", paramLabel = "N", description = "Stop after this long. Default: at Ctrl-C")
    private @Nullable Double seconds;

    @Override
    public Integer call() {
        Converters.require(seconds == null || (seconds > 0 && seconds < 1e9), "--seconds", "a number above 0");
        CompletableFuture<Signal> ending = Signals.firstEnding();
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            AgentOptions chosen = options.toAgentOptions(folder.path());
            // Its made-up figures are never pushed to a collector.
            try (Agent agent = new Agent(chosen, Optional.empty())) {
                Process decode = SampleDecode.start(folder, chosen.segments());
                try {
                    announce(agent.url());
                    return waitFor(ending, decode, agent);
                } finally {
                    decode.destroyForcibly().onExit().join();
                }
            }
        }
    }

    private void announce(String url) {
        console.say("this is a demo, and no card is involved: a sample decode does its tile arithmetic on this host");
        console.print(url + "/\n");
        console.say("open that page in a browser. Prometheus can scrape " + url + "/metrics");
        console.say("for a table, run \"ttcensus report " + url + "\". Ctrl-C stops the demo");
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
            console.say("the sample decode ended by itself, with status " + decode.exitValue());
            return Main.CHECK_FAILED;
        }
        return 0;
    }
}
