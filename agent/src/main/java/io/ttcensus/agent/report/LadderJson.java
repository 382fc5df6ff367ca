package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.census.compare.LadderRow;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.Key;
import java.util.List;
import java.util.Optional;

/** Each batched row's round trip and cost per copy. */
public record LadderJson(List<OfWorkload> workloads) {
    record OfWorkload(@JsonUnwrapped LossesJson.OfWorkload workload, List<OfRow> rows) {}

    record OfRow(
            @JsonUnwrapped Key key,
            Verdict verdict,
            @JsonUnwrapped Optional<Costs> costs,
            List<Depth> depths) {
        static OfRow of(LadderRow row) {
            return new OfRow(
                    row.key(),
                    row.fit().verdict(),
                    row.fit()
                            .line()
                            .map(line -> new Costs(line.fixedSeconds(), line.perTileSeconds(), line.worstError())),
                    row.depths().entrySet().stream()
                            .map(depth -> new Depth(
                                    depth.getKey(),
                                    depth.getValue().ops(),
                                    depth.getValue().meanSeconds()))
                            .toList());
        }
    }

    record Costs(double roundTripSeconds, double perCopySeconds, double worstError) {}

    record Depth(long depth, long brackets, double meanSeconds) {}

    public static LadderJson of(Census allRuns) {
        return new LadderJson(allRuns.workloads().stream()
                .map(workload -> new OfWorkload(
                        LossesJson.OfWorkload.of(workload),
                        LadderRow.of(workload).stream().map(OfRow::of).toList()))
                .toList());
    }
}
