package io.ttcensus.agent.cli;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.export.otlp.OtlpSettings;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.bindings.posix.Signal;
import io.ttcensus.bindings.posix.Systemd;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Runs the agent, which serves every probed process and every card to Prometheus.",
        footer = {
            "",
            "Each option is also read from the environment: TTCENSUS_LISTEN, TTCENSUS_STATE_DIR and so on.",
            "",
            "Example: ttcensus serve --listen :10400"
        })
final class ServeCommand extends Subcommand {
    @Mixin
    private ServeOptions options;

    @Override
    public Integer call() {
        AgentOptions chosen = options.toAgentOptions(console);
        CompletableFuture<Signal> ending = Signals.firstEnding();
        try (Agent agent = new Agent(chosen, OtlpSettings.from(console::variable))) {
            console.say("serving " + agent.url() + "/metrics from " + chosen.segments() + ", with its history in "
                    + chosen.state());
            console.variable("NOTIFY_SOCKET").ifPresent(_ -> tellSystemd());
            agent.serveUntil(ending);
        }
        return 0;
    }

    /** A failure until now was a bad setting, and one from now on is worth a restart. */
    private void tellSystemd() {
        Main.errorStatus = Main.SERVICE_DIED;
        try {
            Systemd.notifyReady();
        } catch (IOException e) {
            console.say("warning: cannot tell systemd that the agent has started: " + e.getMessage());
        }
    }
}
