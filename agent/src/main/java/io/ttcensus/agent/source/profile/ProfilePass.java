package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One pass over a profile, which counts its ops and collects the runs and captures of its traces. */
final class ProfilePass {
    private static final int MAX_TRACES = 1024;
    private static final int MAX_CHIP_RUNS = 200_000;

    final Map<Long, TraceRuns> traces = new TreeMap<>();
    final Captures captures = new Captures();
    final OffCardTimes offCard = new OffCardTimes();
    final List<String> warnings;
    final OpCounts counts;
    final KeptRuns kept;

    private final Path file;
    private final Predicate<Op.Run> mayBeStep;
    private long tracedOps;

    /** The number of runs so far, counting each chip's part of a run separately. */
    private int chipRuns;

    /** The ops of a run that fails {@code mayBeStep} count as untraced. Those of the {@code wanted} runs are kept. */
    ProfilePass(
            ProfileFiles files, TextFile text, ProfileOptions options, Predicate<Op.Run> mayBeStep, Set<Op.Run> wanted)
            throws IOException {
        file = files.path();
        this.mayBeStep = mayBeStep;
        counts = new OpCounts(options);
        kept = new KeptRuns(wanted, options.limits());

        OpNumbers numbers = new OpNumbers();
        ProfileReader.Findings findings = files.read(text, options, line -> {
            OpNumbers.Place place = numbers.next(line);
            switch (line) {
                case Op op when op.mayBeCapture() -> captures.addUntimed(op);
                case Op op -> add(op, place);
                case Line.HostOp op -> offCard.add(op);
                case Line.Signpost _ -> {}
            }
        });
        warnings = findings.warnings();
        counts.finish(captures.lost(), findings.hardware().overriddenBy(options.hardware()), numbers.finish(captures));
    }

    private void add(Op op, OpNumbers.Place inList) {
        if (op.run().isPresent()) {
            captures.addRun(op);
        } else if (op.fault().isEmpty()) {
            offCard.addUntraced(op);
        }
        Optional<Op.Run> run = op.run().filter(mayBeStep);
        Optional<TraceRuns.Place> place = run.map(
                id -> traces.computeIfAbsent(id.trace(), _ -> new TraceRuns()).add(id, tracedOps++, op));
        chipRuns += place.filter(TraceRuns.Place::isFirstOfChip).isPresent() ? 1 : 0;
        long trace = run.map(Op.Run::trace).orElse(OpCounts.UNTRACED);
        counts.add(trace, op, spec -> {
            spec.ifPresent(seen -> seen.addPlace(op, inList));
            place.ifPresent(at ->
                    at.startNanos().ifPresent(start -> kept.add(run.orElseThrow(), at.ordinal(), op, spec, start)));
        });
        if (counts.traces().size() > MAX_TRACES || chipRuns > MAX_CHIP_RUNS || counts.isFull()) {
            throw new BadInputException(file + " has over " + MAX_TRACES + " traces, " + MAX_CHIP_RUNS + " runs or "
                    + OpCounts.MAX_TALLIES
                    + " rows, counting each chip's: choose a part with --from and --to, or state --steps");
        }
    }
}
