package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.selftest.Findings;
import io.ttcensus.agent.cli.selftest.Selftest;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "selftest",
        description = "Checks that the probe counts and times correctly on this host. No card is needed.",
        footer = {"", "Example: ttcensus selftest --min-time 500ms"})
final class SelftestCommand extends Subcommand {
    @Option(
            names = "--min-time",
            paramLabel = "DURATION",
            defaultValue = "120ms",
            description = "How long each kernel runs at each size, at least. Default: 120ms")
    private Duration minTime;

    @Mixin
    private FormatOption format;

    @Override
    public Integer call() {
        Converters.require(minTime.toMillis() >= 1 && minTime.toSeconds() <= 60, "--min-time", "1ms to 60s");
        console.say("running five kernels at four sizes each");
        Findings findings = Selftest.run(minTime);
        console.print(out -> format.chosen.write(findings, out));
        return findings.passed() ? 0 : Main.CHECK_FAILED;
    }
}
