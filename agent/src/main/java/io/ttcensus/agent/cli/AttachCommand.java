package io.ttcensus.agent.cli;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.Signals;
import io.ttcensus.agent.source.attach.Attachment;
import io.ttcensus.agent.source.attach.Spec;
import io.ttcensus.agent.source.attach.SpecReader;
import io.ttcensus.agent.source.attach.Symbols;
import io.ttcensus.census.model.text.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "attach",
        description = "Times a running program that has no probe in it, with uprobes. It needs root.",
        footer = {
            "",
            "It records into $TTCENSUS_DIR, like any probed program, until Ctrl-C or the program's end.",
            "docs/guides/uprobes.md describes the spec.",
            "",
            "Example: ttcensus attach --pid 4242 --list '*submit*'",
            "         ttcensus attach --pid 4242 --spec decode.json"
        })
final class AttachCommand extends Subcommand {
    @Option(names = "--pid", required = true, paramLabel = "PID", description = "The process, as this host sees it.")
    private long pid;

    @Option(names = "--spec", paramLabel = "FILE", description = "The functions to probe, in JSON.")
    private @Nullable Path spec;

    @Option(
            names = "--list",
            paramLabel = "PATTERN",
            description = "Probe nothing, and list the functions that match. * and ? are wildcards.")
    private @Nullable String pattern;

    @Override
    public Integer call() {
        if (spec != null && pattern == null) {
            return attach(SpecReader.read(spec));
        }
        if (spec != null || pattern == null) {
            throw new BadInputException("give either --spec FILE or --list PATTERN: see \"ttcensus attach --help\"");
        }
        for (Symbols.Candidate found : Symbols.matching(pid, pattern)) {
            console.out()
                    .println("%-40s  %s".formatted(Names.printable(found.symbol()), Names.printable(found.file())));
        }
        return 0;
    }

    private int attach(Spec functions) {
        try (Attachment attachment = Attachment.toProcess(pid, functions, console.environment(), console::say)) {
            CompletableFuture<?> ending = Signals.firstEnding();
            console.say("recording; \"ttcensus report\" shows the census while an agent runs. Ctrl-C detaches");
            // Unlike /proc/PID, this link disappears as soon as the process exits, even before it is reaped.
            Path executable = Path.of("/proc/" + pid + "/exe");
            return attachment.recordUntil(() -> ending.isDone() || !Files.exists(executable)) ? 0 : Main.CHECK_FAILED;
        }
    }
}
