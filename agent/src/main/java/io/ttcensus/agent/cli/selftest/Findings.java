package io.ttcensus.agent.cli.selftest;

import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.agent.report.FitJson;
import io.ttcensus.agent.report.LossesJson;
import io.ttcensus.agent.view.text.Block;
import io.ttcensus.agent.view.text.ResultFormat;
import io.ttcensus.agent.view.text.TableOf;
import io.ttcensus.census.answers.Notices;
import io.ttcensus.census.fit.Family;
import io.ttcensus.census.fit.HostNoise;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Units;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** What the self-test found. */
public record Findings(List<Trial> trials, List<Trial> withProbeOff, Workload census, double bracketSeconds)
        implements ResultFormat.Result {
    /** A read of the probe's stopwatch may lie this far from the kernel's clock, and a bracket has two reads. */
    private static final double SLACK_NANOS = 2 * 25;

    record Check(String claim, List<String> failures) {}

    public boolean passed() {
        return checks().stream().allMatch(check -> check.failures().isEmpty());
    }

    private List<Check> checks() {
        return List.of(
                check("Every kernel's result is correct", Trial::right),
                check("The census counted every cycle", trial -> tally(trial).ops() == trial.cycles()),
                check(
                        "Its times lie between those of an independent clock, read just inside and just outside each bracket",
                        this::agreesWithStopwatch),
                check(
                        "Results are bit-identical with the probe on and off",
                        trial -> trial.digest()
                                .equals(withProbeOff.get(trials.indexOf(trial)).digest())));
    }

    private Check check(String claim, Predicate<Trial> holds) {
        return new Check(
                claim,
                trials.stream()
                        .filter(holds.negate())
                        .map(trial -> trial.kernel().family() + " at " + Units.count(trial.tiles(), "tile"))
                        .toList());
    }

    private boolean agreesWithStopwatch(Trial trial) {
        double nanos = tally(trial).time().seconds() * 1e9;
        double slack = SLACK_NANOS * (double) trial.cycles();
        return nanos >= (double) trial.insideNanos() - slack && nanos <= (double) trial.outsideNanos() + slack;
    }

    private Tally tally(Trial trial) {
        return census.tally(DeviceKey.unbatched(new Key(trial.kernel().family(), "solve", trial.tiles()), 0));
    }

    private double sum(Kernel kernel, ToDoubleFunction<Trial> figure) {
        return trials.stream()
                .filter(trial -> trial.kernel() == kernel)
                .mapToDouble(figure)
                .sum();
    }

    private double megaflops(Kernel kernel) {
        return sum(kernel, trial -> (double) trial.flopsEach() * (double) trial.cycles())
                / sum(kernel, trial -> (double) trial.insideNanos())
                * 1e3;
    }

    private double composite() {
        return Arrays.stream(Kernel.values())
                .mapToDouble(this::megaflops)
                .average()
                .orElseThrow();
    }

    /** The fraction by which the census's time exceeds the time measured inside the brackets. */
    private double excess(Kernel kernel) {
        return sum(kernel, trial -> tally(trial).time().seconds() * 1e9)
                        / sum(kernel, trial -> (double) trial.insideNanos())
                - 1;
    }

    private Family family(Kernel kernel) {
        return Family.in(census, kernel.family()).orElse(Family.of(kernel.family(), List.of(), HostNoise.NONE));
    }

    @Override
    public List<Block> blocks() {
        return List.of(
                new Block.Paragraph(
                        (passed() ? "PASS" : "FAIL") + ": the kernels ran on this host, and no card is involved."),
                Block.bullets(checks().stream()
                        .map(check -> check.failures().isEmpty()
                                ? "ok: " + check.claim()
                                : "NOT TRUE: " + check.claim() + ". It fails for "
                                        + String.join(", ", check.failures()))
                        .toList()),
                new TableOf<>(List.of(Kernel.values()))
                        .text("kernel", Kernel::family)
                        .figure("MFLOPS", kernel -> Units.number(megaflops(kernel)))
                        .figure("tiles", kernel -> kernel.widths.getFirst() + " to " + kernel.widths.getLast())
                        .fit("fixed", "per tile", kernel -> family(kernel).fit())
                        .figure("census over stopwatch", kernel -> Units.change(excess(kernel)))
                        .build(),
                new Block.Paragraph("Composite: " + Units.number(composite()) + " MFLOPS. The probe's overhead: "
                        + Units.time(bracketSeconds) + " a bracket, from Java."),
                new Block.Paragraph("LU's work grows faster than its tiles, so its verdict should be poor."),
                new Block.Paragraph(Notices.losses(census)));
    }

    @Override
    public Object json() {
        return new JsonObject()
                .with("passed", passed())
                .with("compositeMflops", composite())
                .with("bracketSeconds", bracketSeconds)
                .with("checks", checks())
                .with("kernels", Arrays.stream(Kernel.values()).map(this::json).toList())
                .with("census", LossesJson.OfWorkload.of(census));
    }

    private JsonObject json(Kernel kernel) {
        return new JsonObject()
                .with("kernel", kernel.family())
                .with("mflops", megaflops(kernel))
                .with("censusOverStopwatch", excess(kernel))
                .withFieldsOf(FitJson.of(family(kernel).fit(), family(kernel).rows()));
    }
}
