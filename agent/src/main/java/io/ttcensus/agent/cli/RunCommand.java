package io.ttcensus.agent.cli;

import io.ttcensus.agent.cli.run.Child;
import io.ttcensus.agent.cli.run.Recording;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.agent.report.Origin;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.source.attach.Attachment;
import io.ttcensus.agent.source.attach.Spec;
import io.ttcensus.agent.source.attach.SpecReader;
import io.ttcensus.bindings.posix.Environment;
import io.ttcensus.bindings.sdk.Bundle;
import io.ttcensus.bindings.sdk.PythonHook;
import io.ttcensus.census.answers.SettingWarnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Runs a program and reports on that run alone, its child processes included.",
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = {
            "",
            "TERM, INT, HUP, USR1 and the exit status are passed on. Python gets the ttcensus package, and ttnn is watched.",
            "",
            "Example: ttcensus run --output new.json -- ./decode --tokens 100"
        })
final class RunCommand extends Subcommand {
    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description = "The workload name to record under. Default: each program's name")
    private @Nullable String workload;

    @Option(
            names = "--spec",
            paramLabel = "FILE",
            description = "Time the functions in this spec with uprobes, as attach does. It needs root.")
    private @Nullable Path spec;

    @Mixin
    private OutputOptions output;

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "The program and its arguments.")
    private List<String> command = new ArrayList<>();

    private record Ending(Child.Exit exit, List<String> warningsGiven) {}

    @Override
    public Integer call() {
        output.check();
        output.checkDoesNotOverwrite(command);
        if (spec != null) {
            output.file().checkIsNot(spec, "the spec");
        }
        Optional<Spec> functions = Optional.ofNullable(spec).map(SpecReader::read);
        Child child = new Child();
        int status = runAndReport(child, functions);
        child.raiseFatalSignal();
        return status;
    }

    private int runAndReport(Child child, Optional<Spec> functions) {
        try (Recording recording = new Recording(console.segmentFolder());
                TemporaryFolder sdk = TemporaryFolder.create()) {
            Child.Program program = new Child.Program(command, child.environment(), false);
            recording.join(program.environment());
            recording.watchForHangs();
            recording.watchCards(Path.of(console.variable("TTCENSUS_ROOT").orElse("/")));
            switchOnPython(sdk.path(), program.environment());
            if (workload != null) {
                program.environment().set("TTCENSUS_WORKLOAD", workload);
            }
            Ending ending = functions.isEmpty()
                    ? new Ending(child.run(program), List.of())
                    : runAttached(child, program, functions.get(), recording);
            boolean delivered = output.deliver(report(program, recording, ending), console);
            int status = ending.exit().status();
            // With status 0, a script would mistake the old file for this run's report.
            return delivered || status != 0 ? status : Main.BAD_INPUT;
        }
    }

    private static void switchOnPython(Path sdk, Environment environment) {
        try {
            Bundle.writeSdk(sdk);
            // The program may switch to another user.
            Files.setPosixFilePermissions(sdk, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw BadInputException.cannot(
                    "unpack the Python package", e, "set TTCENSUS_JAVA_OPTS=-Djava.io.tmpdir=DIR");
        }
        PythonHook.switchOn(sdk, environment);
    }

    private Ending runAttached(Child child, Child.Program program, Spec functions, Recording recording) {
        recording.joinSelf(console.environment());
        try (Attachment attachment = Attachment.toNextChild(
                command.getFirst(), functions, program.environment().toMap(), console::say)) {
            return new Ending(child.run(program, attachment::recordChild), attachment.warnings());
        }
    }

    private Report report(Child.Program program, Recording recording, Ending ending) {
        Recording.Result result = recording.read(ending.exit());
        int status = ending.exit().status();
        List<String> warnings = new ArrayList<>(result.warnings());
        if (status != 0) {
            warnings.add("the program ended with status " + status);
        }
        result.hung()
                .forEach((name, activity) -> activity.hang()
                        .ifPresent(hang ->
                                warnings.add("the program was ended while " + name + " hung: " + hang.cause())));
        if (result.census().workloads().isEmpty()) {
            warnings.add(Recording.whyEmpty(program));
        }
        warnings.forEach(warning -> console.say("warning: " + warning));
        warnings.addAll(ending.warningsGiven());
        SettingWarnings.of(result.census()).forEach(warning -> console.say("warning: " + warning));
        // Only the program's name: its arguments may hold secrets, and a baseline is often committed.
        Origin origin = Origin.here(Origin.Kind.RUN, command.getFirst(), recording.cards(), List.of());
        return new Report(
                result.census().withDistinctNames(),
                origin.endedWith(status).warning(warnings),
                Optional.empty(),
                result.hung());
    }
}
