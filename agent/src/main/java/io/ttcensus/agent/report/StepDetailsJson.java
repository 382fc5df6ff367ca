package io.ttcensus.agent.report;

import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.StepDetails;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What only some sources know of their steps. Chips are listed only where some missed steps. */
record StepDetailsJson(
        long contextSteps,
        OptionalDouble contextSum,
        long waitedSteps,
        Elapsed waitedSeconds,
        List<DecodePeriods.Period> spells,
        long spellsKnownSinceNanos,
        List<Device> devices) {
    record Device(long device, long steps) {}

    StepDetailsJson {
        if (!(contextSum.orElse(0) >= 0 && Double.isFinite(contextSum.orElse(0)))) {
            throw BadJsonException.isNot("contextSum", "a number of 0 or more");
        }
    }

    static Optional<StepDetailsJson> of(Workload workload) {
        StepDetails details = workload.steps().details();
        boolean inAll = details.byDevice().values().stream()
                        .allMatch(steps -> steps == workload.steps().steps())
                && (workload.steps().steps() == 0
                        || workload.tallies().keySet().stream()
                                .allMatch(deviceKey -> details.byDevice().containsKey(deviceKey.device())));
        return inAll && details.with(StepLog.NONE).withDevices(Map.of()).equals(StepDetails.NONE)
                ? Optional.empty()
                : Optional.of(new StepDetailsJson(
                        details.contextSteps(),
                        OptionalDouble.of(details.contextSum()),
                        details.waitedSteps(),
                        details.waitedTime(),
                        details.spells().all(),
                        details.spells().knownSinceNanos(),
                        inAll
                                ? List.of()
                                : new TreeMap<>(details.byDevice())
                                        .entrySet().stream()
                                                .map(each -> new Device(each.getKey(), each.getValue()))
                                                .toList()));
    }

    StepDetails toDetails() {
        return new StepDetails(
                contextSteps,
                contextSum.orElse(0),
                waitedSteps,
                waitedSeconds,
                new DecodePeriods(spells, spellsKnownSinceNanos),
                devices.stream().collect(Collectors.toMap(Device::device, Device::steps, Math::addExact)),
                StepLog.NONE);
    }
}
