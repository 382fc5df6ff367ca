package io.ttcensus.agent.faults;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An agent in a process of its own, on a free loopback port. Closing it is {@code kill -9}. */
final class AgentProcess {
    private AgentProcess() {}

    /** The {@code serve} command as it ships. */
    static Command serve(Path segments, String... jvmOptions) {
        return Command.java(List.of(jvmOptions), Main.class, serving(segments));
    }

    static List<Object> serving(Path segments) {
        return List.of("serve", "--listen", "127.0.0.1:0", "--dir", segments, "--root", segments);
    }

    /** One that polls fifty times as often, so that a fault is likely to land inside a poll. */
    static Command.Running startBusy(Path segments, String... launcher) {
        return Command.of(List.of(launcher), Command.javaWords(List.of(), AgentProcess.class), segments)
                .start();
    }

    public static void main(String[] arguments) throws IOException {
        try (Agent agent = Agents.start(Path.of(arguments[0]))) {
            System.err.println(agent.url());
            System.in.readAllBytes();
        }
    }
}
