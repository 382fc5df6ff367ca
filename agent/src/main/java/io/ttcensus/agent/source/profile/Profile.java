package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TextFile;
import io.ttcensus.census.answers.OffCard;
import io.ttcensus.census.fit.SplitKey;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A profile that has been read, divided into workloads. Complete runs of the decode traces are the steps. All other ops
 * go to a second workload, so that prefill and warm-up stay out of the figures per token.
 */
public final class Profile {
    final ProfileFiles files;
    final String name;
    final ProfileOptions options;
    final StepPlan plan;
    private final ProfilePass pass;
    private Facts facts = Facts.NONE;

    private Profile(ProfileFiles files, ProfileOptions options, ProfilePass pass, StepPlan plan) {
        this.files = files;
        name = options.workload().orElseGet(() -> ProfileFolder.nameOf(files.path()));
        this.options = options;
        this.pass = pass;
        this.plan = plan;
    }

    /**
     * {@code text} is the first of the files. They are read again if a run of a decode trace is incomplete, or the ops of a
     * slow step were not kept.
     */
    public static Profile read(ProfileFiles files, TextFile text, ProfileOptions options) throws IOException {
        Path file = files.path();
        ProfilePass pass =
                new ProfilePass(files, text, options, _ -> options.steps().isEmpty(), Set.of());
        // With a stated number of steps, traces and their captures are ignored.
        StepPlan plan =
                new StepPlan(pass.traces, options.steps().isEmpty() ? pass.captures : new Captures(), options, file);
        List<Step> needed = new ProfileLog(plan).needed();
        boolean lacksOps = !needed.stream().allMatch(pass.kept::has);
        if (files.canBeReadAgain() && (plan.splitsATrace() || lacksOps)) {
            Set<Op.Run> wanted =
                    needed.stream().flatMap(step -> step.runs().stream()).collect(Collectors.toSet());
            try (TextFile again = TextFile.open(files.first(), _ -> {})) {
                pass = new ProfilePass(files, again, options, plan::takesForDecode, wanted);
            }
        } else if (plan.splitsATrace()) {
            throw new BadInputException(file + " has an incomplete run of its decode trace, and a pipe cannot be read"
                    + " again to leave that run out: pass a file");
        }
        Profile profile = new Profile(files, options, pass, plan);
        if (options.layers().isPresent()) {
            if (!files.canBeReadAgain()) {
                throw new BadInputException("--layers reads a profile again, and " + file + " is a pipe: pass a file");
            }
            profile.facts = ProfiledLayers.find(profile, options.layers().get(), pass.counts.specs)
                    .asFacts();
        }
        return profile;
    }

    /** The decode traces' workload first, where there is one. */
    public Census census() {
        long stated = options.steps().orElse(0);
        Workload steps = Workload.of(
                        name,
                        Clock.KERNEL,
                        Map.of(),
                        plan.steps().plus(Steps.untimed(stated, stated * options.tokensPerStep())))
                .with(new ProfileLog(plan).of(pass.kept));
        Stream<Workload> ops = pass.counts.traces().stream()
                .sorted(Comparator.comparing(trace -> !isDecode(trace)))
                .map(trace -> pass.counts.workload(trace, workloadOf(trace)));
        return new Census(Stream.concat(Stream.of(steps), ops).toList())
                .map(workload -> workload.name().equals(name)
                        ? workload.with(workload.facts().overriddenBy(facts))
                        : workload);
    }

    /** By workload. Empty without splits. */
    public Map<String, Map<SplitKey, Tally>> splits() {
        return pass.counts.splitsBy(this::workloadOf);
    }

    public OffCard offCard() {
        return pass.offCard.total();
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(pass.warnings);
        warnings.addAll(plan.warnings());
        if (options.tokensPerStep() > 1 && options.steps().isEmpty() && !plan.hasDecode()) {
            warnings.add("--tokens-per-step has no effect, since no trace ran: state --steps too");
        }
        return warnings;
    }

    /** The text of an op's spec, with what the whole file showed of such ops and of the chip. */
    Optional<String> specOf(Op op) {
        Key key = options.limits().cut(op.deviceKey().key());
        return op.spec().flatMap(spec -> pass.counts.specs.textOf(key, spec));
    }

    /** Reads the file again. It leaves out the lines that record a trace's capture, and not an op that ran. */
    void forEachLine(Consumer<Line> action) throws IOException {
        files.read(options, line -> {
            if (!(line instanceof Op op && pass.captures.isCapture(op))) {
                action.accept(line);
            }
        });
    }

    String workloadOf(Op op) {
        return workloadOf(
                op.run().filter(plan::takesForDecode).map(Op.Run::trace).orElse(OpCounts.UNTRACED));
    }

    private String workloadOf(long trace) {
        return isDecode(trace)
                ? name
                : WorkloadId.parse(name, Clock.KERNEL).ofOtherOps().name();
    }

    private boolean isDecode(long trace) {
        return plan.hasDecode() ? plan.isDecode(trace) : trace == OpCounts.UNTRACED;
    }
}
