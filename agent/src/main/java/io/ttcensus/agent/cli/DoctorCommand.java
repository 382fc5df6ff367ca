package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.doctor.Diagnosis;
import io.ttcensus.agent.cli.doctor.Doctor;
import io.ttcensus.agent.cli.doctor.Service;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Checks this host for what would keep the agent or the probe from working. It changes nothing.",
        footer = {
            "",
            "It takes serve's options, their variables, and the installed service's settings.",
            "Exit status 1 means a failure; warnings give 0.",
            "",
            "Example: ttcensus doctor --listen :10400"
        })
final class DoctorCommand extends Subcommand {
    @Mixin
    private ServeOptions options;

    @Option(
            names = "--python",
            paramLabel = "PATH",
            description = "Also check how ops would be timed under this Python. The check imports ttnn.")
    private @Nullable String python;

    @Mixin
    private FormatOption format;

    @Override
    public Integer call() {
        Diagnosis diagnosis = Doctor.examine(
                options.toAgentOptions(console),
                console.environment(),
                Optional.ofNullable(python),
                console.serviceSettings().map(file -> new Service(file, System.getProperty("user.name"))));
        console.print(out -> format.chosen.write(diagnosis, out));
        return diagnosis.passed() ? 0 : Main.CHECK_FAILED;
    }
}
