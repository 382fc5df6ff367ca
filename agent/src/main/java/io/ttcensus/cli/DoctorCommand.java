package io.ttcensus.cli;

import io.ttcensus.doctor.Diagnosis;
import io.ttcensus.doctor.Doctor;
import io.ttcensus.segment.SegmentDirectory;
import io.ttcensus.view.ResultFormat;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Checks this host for what would keep the agent or the probe from working. It changes nothing.",
        footer = {
            "",
            "Give it serve's options, or their variables. Exit status 1 means a failure; warnings give 0.",
            "",
            "Example: ttcensus doctor --listen :10400"
        })
final class DoctorCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private ServeOptions options;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), json or markdown.")
    private ResultFormat format = ResultFormat.TABLE;

    DoctorCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Diagnosis diagnosis =
                Doctor.examine(options.toAgentOptions(Path.of(SegmentDirectory.DEFAULT)), console.environment());
        console.print(format.write(diagnosis));
        return diagnosis.passed() ? 0 : Main.CHECK_FAILED;
    }
}
