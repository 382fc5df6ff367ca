package io.ttcensus.agent.export;

import io.ttcensus.census.answers.Answers;

/** The series of causes and limits. A workload that has described no op has none. */
final class CauseSeries {
    private CauseSeries() {}

    static void addCauses(Answers answers, SeriesWriter out) {
        if (answers.causes().areKnown()) {
            answers.counted()
                    .causes()
                    .shares()
                    .forEach(each -> out.with("cause", each.cause().label())
                            .gauge("cause_seconds", each.time().seconds(), "Clean time by cause, summed over chips."));
        }
    }

    static void addLoads(Answers answers, SeriesWriter workload) {
        answers.causes().loads().forEach((device, load) -> {
            SeriesWriter out = workload.with("device", device);
            out.counter(
                    "dram_bytes_total",
                    load.dramBytes(),
                    "Bytes moved to and from DRAM, computed from the shapes of the ops for which they are known.");
            load.chip().ifPresent(chip -> {
                out.gauge("dram_limit_bytes_per_second", chip.dramBytesPerSecond(), "The chip's DRAM bandwidth.");
                out.counter(
                        "math_limit_seconds_total",
                        load.mathSeconds(),
                        "The minimum time that the matmuls and convolutions with known shapes would take on all of the chip's cores.");
            });
        });
    }
}
