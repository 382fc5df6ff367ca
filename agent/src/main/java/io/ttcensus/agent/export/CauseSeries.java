package io.ttcensus.agent.export;

import io.ttcensus.census.analysis.Answers;
import java.util.function.Consumer;

/** The series of causes and limits. A workload that has described no op has none. */
final class CauseSeries {
    private static final Metric CAUSE =
            Metric.gauge("cause_seconds", "Clean time by cause, summed over chips.", "workload", "window", "cause");
    private static final Metric BYTES = Metric.counter(
            "dram_bytes_total",
            "What the described ops have moved to and from DRAM, by their shapes.",
            "workload",
            "device");
    private static final Metric BANDWIDTH =
            Metric.gauge("dram_limit_bytes_per_second", "The chip's DRAM bandwidth.", "workload", "device");
    private static final Metric MATH = Metric.counter(
            "math_limit_seconds_total",
            "The least time that the described matmuls and convolutions would take on all of the chip's cores.",
            "workload",
            "device");

    private CauseSeries() {}

    static void addCauses(Answers answers, String window, Consumer<Series> out) {
        if (answers.causes().areKnown()) {
            answers.causes()
                    .shares()
                    .forEach(each -> out.accept(CAUSE.of(
                            each.time().seconds(),
                            answers.workload().name(),
                            window,
                            each.cause().label())));
        }
    }

    static void addLoads(Answers answers, Consumer<Series> out) {
        answers.causes().loads().forEach((device, load) -> {
            String[] labels = {answers.workload().name(), device.toString()};
            out.accept(BYTES.of(load.dramBytes(), labels));
            load.chip().ifPresent(chip -> {
                out.accept(BANDWIDTH.of(chip.dramBytesPerSecond(), labels));
                out.accept(MATH.of(load.mathSeconds(), labels));
            });
        });
    }
}
