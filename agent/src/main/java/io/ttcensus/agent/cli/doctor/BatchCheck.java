package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.NameList;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether the batching settings are valid, in this environment and in each workload that has a segment. */
final class BatchCheck {
    private static final String DEPTH = "PN_TT_ONCARD_BATCH";
    private static final String FAMILIES = "PN_TT_ONCARD_BATCH_FAMILY";
    private static final String DEPTH_FORM = "0*([1-9]|[1-5]\\d|6[0-4])";

    private BatchCheck() {}

    static List<Finding> examine(Path segments, Map<String, String> environment) {
        List<Workload> workloads = workloads(new SegmentDirectory(segments));
        List<Finding> findings = new ArrayList<>();

        String depth = environment.getOrDefault(DEPTH, "");
        if (!depth.isEmpty() && !depth.matches(DEPTH_FORM)) {
            findings.add(Finding.warning(
                    DEPTH + " is " + BadInputException.quote(depth) + ", which counts as 1",
                    "set it to a whole number from 1 to 64"));
        }
        Settings seen = workloads.stream().map(Workload::settings).reduce(Settings.NONE, Settings::plus);
        findings.addAll(judge(
                "In this environment",
                new Settings(
                        Instant.EPOCH,
                        depth.matches(DEPTH_FORM) ? Integer.parseInt(depth) : 1,
                        NameList.parse(environment.get(FAMILIES)),
                        NameList.ALL,
                        seen.nameBytes(),
                        seen.familiesSeen(),
                        Facts.NONE)));
        workloads.forEach(workload ->
                findings.addAll(judge("In workload " + BadInputException.quote(workload.name()), workload.settings())));
        return findings.isEmpty() ? List.of(Finding.ok("Nothing is batched")) : findings;
    }

    private static List<Finding> judge(String where, Settings settings) {
        List<String> names = settings.batchFamilies().elements();
        boolean nothingHasRun = settings.familiesSeen().isEmpty();
        List<Finding> mistakes = settings.unmatchedBatchFamilies().stream()
                .filter(each ->
                        !nothingHasRun || !each.name().equals(each.name().strip()))
                .map(each -> Finding.warning(
                        where + ", " + BadInputException.quote(each.name()) + " matches no family: " + each.cause(),
                        "fix " + FAMILIES + ", and start the decode again"))
                .toList();
        if (!mistakes.isEmpty() || settings.batchDepth() == 1) {
            return mistakes;
        }
        String batched = " batched " + settings.batchDepth() + " deep";
        return List.of(
                names.isEmpty()
                        ? Finding.warning(
                                where + ", every family is" + batched
                                        + ", which changes the results of any that is not idempotent",
                                "list the idempotent ones in " + FAMILIES + ", or unset " + DEPTH)
                        : Finding.ok(where + ", " + String.join(" and ", names) + " may be" + batched
                                + (nothingHasRun ? "; there is no segment to check the names against" : "")));
    }

    private static List<Workload> workloads(SegmentDirectory folder) {
        try {
            return SegmentContents.sum(folder.list().stream()
                            .flatMap(name -> read(folder, name).stream())
                            .toList())
                    .workloads();
        } catch (IOException e) {
            return List.of();
        }
    }

    /** Skips a file that is not a valid segment. The agent logs and counts those. */
    private static Optional<SegmentContents> read(SegmentDirectory folder, String name) {
        try (SegmentFile segment = folder.open(name)) {
            return Optional.of(segment.read());
        } catch (IOException | BadSegmentException e) {
            return Optional.empty();
        }
    }
}
