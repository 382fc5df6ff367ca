package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.fit.SplitKey;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A profile's census, built in one pass, or in two where a run of the decode trace turns out not to be whole, or a long file has a slow step.
 *
 * <p>Where it has traces, whole runs of the decode traces are the steps. All other ops
 * are a workload of their own, so that prefill and warm-up stay out of the figures per token.
 */
public final class Profile {
    private static final int MOST_TRACES = 1024;
    private static final int MOST_CHIP_RUNS = 200_000;
    private static final int MOST_CELLS = 200_000;
    private static final long UNTRACED = -1;

    private final Path file;
    private final ProfileOptions options;
    private final Map<Long, Part> parts = new LinkedHashMap<>();
    private final Specs specs = new Specs();
    private final Captures captures = new Captures();
    private final OffCardTimes offCard = new OffCardTimes();
    private final KeptRuns kept;
    private Optional<StepPlan> plan = Optional.empty();
    private long opsRead;
    private int chipRuns;
    private int tallies;
    private int variantCells;
    private ProfileReader.Remarks remarks = new ProfileReader.Remarks(Hardware.UNKNOWN, List.of());

    /** One trace's ops, or those of no trace. */
    private record Part(
            Recorder recorder, TraceRuns runs, Map<SplitKey, Tally> splits, Map<Described, Tally> variants) {}

    private record Described(DeviceKey deviceKey, Specs.Seen spec) {}

    private Profile(Path file, ProfileOptions options, Set<Op.Run> wanted) {
        kept = new KeptRuns(wanted, options.limits());
        this.file = file;
        this.options = options;
    }

    public static Profile read(TextFile file, ProfileOptions options) throws IOException {
        Profile profile = new Profile(file.path(), options, Set.of());
        profile.take(file);
        profile.plan = Optional.of(new StepPlan(
                profile.traces(), options.steps().isEmpty() ? profile.captures : new Captures(), options, file.path()));
        List<Step> needed = new ProfileLog(profile.plan()).needed();
        boolean lacksOps = !needed.stream().allMatch(profile.kept::has) && Files.isRegularFile(file.path());
        if (!profile.plan().splitsATrace() && !lacksOps) {
            return profile;
        }
        if (!Files.isRegularFile(file.path())) {
            throw new BadInputException(
                    file.path()
                            + " has a run of its decode trace that is not whole, and a pipe cannot be read again without it: pass a file");
        }
        Profile again = new Profile(
                file.path(),
                options,
                needed.stream().flatMap(step -> step.runs().stream()).collect(Collectors.toSet()));
        again.plan = profile.plan;
        profile.parts.clear();
        try (TextFile text = TextFile.open(file.path(), _ -> {})) {
            again.take(text);
        }
        return again;
    }

    private void take(TextFile text) throws IOException {
        remarks = ProfileReader.read(text, options, line -> {
            switch (line) {
                case Op op -> add(op);
                case Line.HostOp op -> offCard.add(op);
                case Line.Signpost _ -> {}
            }
        });
        if (captures.lost() > 0) {
            partOf(UNTRACED).recorder().lose(Loss.NO_DURATION, captures.lost());
        }
        specs.finish(spec -> options.hardware().addedTo(remarks.hardware().addedTo(spec)));
    }

    private Map<Long, TraceRuns> traces() {
        Map<Long, TraceRuns> traces = new TreeMap<>();
        parts.forEach((trace, part) -> traces.put(trace, part.runs()));
        traces.remove(UNTRACED);
        return traces;
    }

    private void add(Op op) {
        if (op.mayBeCapture()) {
            captures.addUntimed(op);
            return;
        }
        Optional<Op.Run> run = op.run();
        if (run.isPresent()) {
            captures.addRun(op);
        } else if (op.fault().isEmpty()) {
            offCard.addUntraced(op);
        }
        boolean traced = run.isPresent()
                && options.steps().isEmpty()
                && (plan.isEmpty() || plan.get().takesForDecode(run.get()));
        Part part = partOf(traced ? run.get().trace() : UNTRACED);
        Optional<TraceRuns.Place> place =
                run.filter(_ -> traced).map(id -> part.runs().add(id, opsRead++, op));
        chipRuns += place.filter(TraceRuns.Place::isFirstOfChip).isPresent() ? 1 : 0;
        tallies -= part.recorder().size() + part.splits().size();
        if (op.fault().isPresent()) {
            part.recorder().lose(op.fault().get());
        } else if (part.recorder().record(op.deviceKey(), op.seconds())) {
            Optional<Specs.Seen> spec = addDetails(op, part);
            place.ifPresent(at ->
                    at.startNanos().ifPresent(start -> kept.add(run.orElseThrow(), at.ordinal(), op, spec, start)));
        }
        tallies += part.recorder().size() + part.splits().size();
        if (parts.size() > MOST_TRACES || chipRuns > MOST_CHIP_RUNS || tallies > MOST_CELLS) {
            throw new BadInputException(file + " has over " + MOST_TRACES + " traces, " + MOST_CHIP_RUNS + " runs or "
                    + MOST_CELLS + " rows, counting each chip's: choose a part with --from and --to, or state --steps");
        }
    }

    private Optional<Specs.Seen> addDetails(Op op, Part part) {
        DeviceKey deviceKey = DeviceKey.unbatched(
                options.limits().cut(op.deviceKey().key()), op.deviceKey().device());
        Tally sample = Tally.clean(Elapsed.ofSeconds(op.seconds()));
        if (!options.splits().isEmpty()) {
            part.splits()
                    .merge(
                            new SplitKey(deviceKey.key(), Names.cut(op.splitValues(), Limits.MOST_NAME_BYTES)),
                            sample,
                            Tally::plus);
        }
        Optional<Specs.Seen> seen = op.spec().flatMap(spec -> specs.add(deviceKey, spec, op.seconds()));
        seen.ifPresent(spec -> part.variants()
                .compute(
                        new Described(deviceKey, spec),
                        (_, tally) ->
                                tally != null ? tally.plus(sample) : variantCells++ < MOST_CELLS ? sample : null));
        return seen;
    }

    private static Map<Variant, Tally> variantsOf(Part part) {
        Map<Variant, Tally> variants = new LinkedHashMap<>();
        part.variants()
                .forEach((each, tally) ->
                        variants.put(new Variant(each.deviceKey(), each.spec().text()), tally));
        variants.keySet().removeIf(variant -> variant.spec().isEmpty());
        return variants;
    }

    /** The whole spec of an op that was read. */
    Optional<String> specOf(Op op) {
        return op.spec()
                .flatMap(
                        spec -> specs.textOf(options.limits().cut(op.deviceKey().key()), spec));
    }

    private Part partOf(long trace) {
        Part part = parts.get(trace);
        if (part == null) {
            part = new Part(
                    new Recorder(options.limits()), new TraceRuns(), new LinkedHashMap<>(), new LinkedHashMap<>());
            parts.put(trace, part);
        }
        return part;
    }

    /** The decode traces' workload first, where there is one. */
    public Census census() {
        Stream<Map.Entry<Long, Part>> decodeFirst =
                parts.entrySet().stream().sorted(Comparator.comparing(part -> !isDecode(part.getKey())));
        long stated = options.steps().orElse(0);
        Workload steps = Workload.of(
                        name(),
                        Clock.KERNEL,
                        Map.of(),
                        plan().steps().plus(Steps.untimed(stated, stated * options.tokensPerStep())))
                .with(new ProfileLog(plan()).of(kept));
        return new Census(Stream.concat(
                        Stream.of(steps),
                        decodeFirst.map(part -> part.getValue()
                                .recorder()
                                .workload(workloadOf(part.getKey()), Clock.KERNEL, Steps.NONE)
                                .withVariants(variantsOf(part.getValue()))))
                .toList());
    }

    /** By workload. Empty without splits. */
    public Map<String, Map<SplitKey, Tally>> splits() {
        Map<String, Map<SplitKey, Tally>> splits = new HashMap<>();
        parts.forEach((trace, part) -> part.splits()
                .forEach((variant, tally) -> splits.computeIfAbsent(workloadOf(trace), _ -> new LinkedHashMap<>())
                        .merge(variant, tally, Tally::plus)));
        return splits;
    }

    public OffCard offCard() {
        return offCard.total();
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(remarks.warnings());
        warnings.addAll(plan().warnings());
        if (options.tokensPerStep() > 1 && options.steps().isEmpty() && !plan().hasDecode()) {
            warnings.add("--tokens-per-step has no effect, since no trace ran: state --steps too");
        }
        return warnings;
    }

    String name() {
        return options.workload().orElseGet(() -> ProfileFolder.nameOf(file));
    }

    StepPlan plan() {
        return plan.orElseThrow();
    }

    /** Whether the line is what a trace's capture left, and no op that ran. */
    boolean isCapture(Op op) {
        return captures.isCapture(op);
    }

    String workloadOf(Op op) {
        return workloadOf(
                op.run().filter(plan()::takesForDecode).map(Op.Run::trace).orElse(UNTRACED));
    }

    private boolean isDecode(long trace) {
        return plan().hasDecode() ? plan().isDecode(trace) : trace == UNTRACED;
    }

    private String workloadOf(long trace) {
        return isDecode(trace)
                ? name()
                : WorkloadId.parse(name(), Clock.KERNEL).ofOtherOps().name();
    }
}
