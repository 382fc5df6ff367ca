package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Placement;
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
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Whether the batching settings are valid, in this environment and in each workload that has a segment. */
final class BatchCheck {
    private static final String DEPTH = "PN_TT_ONCARD_BATCH";
    private static final String FAMILIES = "PN_TT_ONCARD_BATCH_FAMILY";
    private static final String DEPTH_FORM = "0*([1-9]|[1-5]\\d|6[0-4])";

    private BatchCheck() {}

    static List<Finding> examine(Path segments, Map<String, String> environment) {
        List<Workload> workloads = workloads(new SegmentDirectory(segments));
        List<Finding> findings = new ArrayList<>();

        String depth = Optional.ofNullable(environment.get(DEPTH))
                .filter(text -> !text.isEmpty())
                .orElse("1");
        boolean isValid = depth.matches(DEPTH_FORM);
        Settings seen = workloads.stream().map(Workload::settings).reduce(Settings.NONE, Settings::plus);
        findings.addAll(judge(
                "In this environment",
                new Settings(
                        Instant.EPOCH,
                        Optional.empty(),
                        isValid ? Integer.parseInt(depth) : 1,
                        Optional.of(depth).filter(_ -> !isValid),
                        NameList.parse(environment.getOrDefault(FAMILIES, "")),
                        NameList.ALL,
                        seen.nameBytes(),
                        OptionalInt.empty(),
                        seen.familiesSeen(),
                        Facts.NONE,
                        Placement.UNKNOWN,
                        Optional.empty())));
        workloads.forEach(workload ->
                findings.addAll(judge("In workload " + BadInputException.quote(workload.name()), workload.settings())));
        return findings.isEmpty() ? List.of(Finding.ok("Nothing is batched")) : findings;
    }

    private static List<Finding> judge(String where, Settings settings) {
        List<String> names = settings.batchFamilies().elements();
        boolean nothingHasRun = settings.familiesSeen().isEmpty();
        Stream<Finding> ofDepth = settings.invalidBatchDepth().stream()
                .map(depth -> Finding.warning(
                        where + ", " + DEPTH + " is " + BadInputException.quote(depth) + ", which counts as 1",
                        "set it to a whole number from 1 to " + Settings.MAX_BATCH_DEPTH));
        Stream<Finding> ofNames = settings.unmatchedBatchFamilies().stream()
                .filter(each -> !nothingHasRun
                        || settings.batchFamilies().takesNone()
                        || !each.name().equals(each.name().strip()))
                .map(each -> Finding.warning(
                        where + ", " + BadInputException.quote(each.name()) + " matches no family: " + each.cause(),
                        "fix " + FAMILIES + ", and start the decode again"));
        List<Finding> mistakes = Stream.concat(ofDepth, ofNames).toList();
        if (!mistakes.isEmpty() || settings.batchDepth() == 1) {
            return mistakes;
        }
        String batched = " batched " + settings.batchDepth() + " deep";
        return List.of(
                settings.batchFamilies().takesAll()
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
