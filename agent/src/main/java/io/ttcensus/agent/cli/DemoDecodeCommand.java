package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.sdk.Bundle;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo-decode",
        description = "Runs a sample decode on this host, for trying run and ladder. No card is involved.",
        footer = {"", "It prints a checksum of its results.", "", "Example: ttcensus run -- ./ttcensus demo-decode"})
final class DemoDecodeCommand extends Subcommand {
    @Option(names = "--tokens", paramLabel = "N", description = "How many tokens to decode. Default: ${DEFAULT-VALUE}")
    private long tokens = 30;

    @Override
    public Integer call() {
        Converters.require(tokens >= 1, "--tokens", "1 or more");
        console.say("this is a demo, and no card is involved");
        Child child = new Child();
        Environment environment = child.environment();
        environment.set(
                "TTCENSUS_WORKLOAD", console.variable("TTCENSUS_WORKLOAD").orElse("demo"));
        Child.Exit exit;
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            List<String> words = List.of(Bundle.writeDemo(folder.path()).toString(), Long.toString(tokens));
            exit = child.run(new Child.Program(words, environment, false));
        } catch (IOException e) {
            throw DemoServer.cannotStart(e);
        }
        child.raiseFatalSignal();
        return exit.status();
    }
}
