package io.ttcensus.agent.source.attach;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.posix.NativeEnvironment;
import io.ttcensus.bindings.posix.OpenFile;
import io.ttcensus.bindings.uprobe.PairCost;
import io.ttcensus.bindings.uprobe.Site;
import io.ttcensus.bindings.uprobe.Tracer;
import io.ttcensus.bindings.uprobe.UprobeException;
import io.ttcensus.census.model.text.Units;
import io.ttcensus.probe.Probe;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A spec's probes, in place on one program. Closing removes them. */
public final class Attachment implements AutoCloseable {
    /** Polling spares the target the cost of waking a reader. */
    private static final Duration POLL = Duration.ofMillis(10);

    private final Tracer tracer;
    private final OutcomeRecorder recorder;
    private final Pairing pairing;
    private final Consumer<String> say;
    private final List<String> warnings = new ArrayList<>();
    private Optional<OpenFile> lock = Optional.empty();

    @FunctionalInterface
    private interface Placement {
        Tracer place(List<Site> sites) throws UprobeException;
    }

    private Attachment(
            Spec spec, Program program, Map<String, String> environment, Consumer<String> say, Placement placement) {
        this.say = say;
        Plan plan = Plan.of(spec, program);
        Program self = Program.running(ProcessHandle.current().pid());
        Hazards.checkKernel(
                System.getProperty("os.version", ""), program.hasSeccompFilter() || self.hasSeccompFilter());
        String chosen = environment.getOrDefault("TTCENSUS_WORKLOAD", "");
        String workload = chosen.isEmpty() ? program.name() : chosen;
        double pairSeconds;
        try {
            pairSeconds = measurePairSeconds(self);
            tracer = placement.place(plan.sites());
        } catch (UprobeException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        // The probe would take the wait for a CPU of this thread, which only records, for that of the decode.
        NativeEnvironment.set("TTCENSUS_SCHEDSTAT", "/dev/null");
        Probe.setWorkload(workload, null);
        if (spec.tokenAfterWait()) {
            Probe.setFact("tokens", "batch_unknown");
        }
        recorder = new OutcomeRecorder(pairSeconds, spec.families().isEmpty(), say, this::warn);
        pairing = new Pairing(plan.roles(), recorder);
        plan.warnings().forEach(this::warn);
        say.accept("attached " + Units.count(plan.sites().size(), "probe") + " as workload \"" + workload
                + "\". A probe pair costs " + Units.time(pairSeconds) + " on this host");
    }

    public static Attachment toProcess(long pid, Spec spec, Map<String, String> environment, Consumer<String> say) {
        Program program = Program.running(pid);
        OpenFile lock = lock(pid);
        try {
            Attachment attachment =
                    new Attachment(spec, program, environment, say, sites -> Tracer.ofProcess(pid, sites));
            attachment.lock = Optional.of(lock);
            return attachment;
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** For a command that the calling thread is about to start, with this environment. */
    public static Attachment toNextChild(
            String command, Spec spec, Map<String, String> environment, Consumer<String> say) {
        return new Attachment(spec, Program.toStart(command, environment), environment, say, Tracer::ofChildren);
    }

    /** Prevents a second attach. A later process with the same pid does not share the locked folder in /proc. */
    private static OpenFile lock(long pid) {
        try {
            OpenFile folder = new OpenFile(Path.of("/proc/" + pid));
            if (folder.tryLock()) {
                return folder;
            }
            folder.close();
            throw new BadInputException("another ttcensus is attached to process " + pid
                    + ", and two would count everything twice: stop that one first");
        } catch (IOException e) {
            throw BadInputException.cannot("lock process " + pid, e, "check that it is still running");
        }
    }

    private void lockIfRunning(long pid) {
        try {
            lock = Optional.of(lock(pid));
        } catch (BadInputException e) {
            // The child has already ended.
        }
    }

    private static double measurePairSeconds(Program self) throws UprobeException {
        Symbols.Location function = new Symbols(self, PairCost.FUNCTION::equals)
                .locate(new Spec.Symbol("", PairCost.FUNCTION, "measuring the probes' cost"))
                .getFirst();
        return PairCost.measureSeconds(function.binary().path(), function.offset());
    }

    /** Records a child until {@code done}. A failure removes the probes and lets the child continue. */
    public void recordChild(long pid, BooleanSupplier done) {
        try {
            tracer.keepBreakpointsIn(pid);
            lockIfRunning(pid);
            recordUntil(done);
        } catch (UprobeException | RuntimeException e) {
            close();
            warn("the uprobes are off from here on, and the report is incomplete: " + e.getMessage());
        }
    }

    /** Records until {@code done}, prints a summary, and returns whether anything was recorded. */
    public boolean recordUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            tracer.drain(pairing);
            recorder.showInFlight(pairing.openCalls());
            LockSupport.parkNanos(POLL.toNanos());
        }
        tracer.finish(pairing);
        pairing.detach();
        return recorder.summarize();
    }

    /** The warnings so far. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private void warn(String warning) {
        warnings.add(warning);
        say.accept("warning: " + warning);
    }

    @Override
    public void close() {
        recorder.showInFlight(Set.of());
        tracer.close();
        lock.ifPresent(OpenFile::close);
        lock = Optional.empty();
    }
}
