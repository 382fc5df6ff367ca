package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import io.ttcensus.agent.io.Json;
import io.ttcensus.census.model.DecodePeriods;
import io.ttcensus.census.model.Latency;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.Workload;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What only some sources know of their steps.
 *
 * @param counters the step counters from {@code CONTEXT_STEPS} on, each as a field of this object
 * @param spells the decode periods
 * @param devices listed only where some chip missed steps
 */
record StepDetailsJson(
        @JsonAnyGetter @JsonAnySetter Map<String, Object> counters,
        List<DecodePeriods.Period> spells,
        long spellsKnownSinceNanos,
        Optional<LatencyJson> waits,
        List<Device> devices) {
    private static final List<StepCounter> COUNTERS = StepCounter.CONTEXT_STEPS.andLater();

    private static final Pattern WORD_START = Pattern.compile("_(.)");

    record Device(long device, long steps) {}

    /** Fields that are not known are left out, and the others get their counter's type. */
    StepDetailsJson {
        Map<String, Object> typed = new LinkedHashMap<>();
        for (StepCounter counter : COUNTERS) {
            String field = fieldOf(counter);
            Object zero = counter.unit().zero();
            typed.put(field, Json.amount(field, counters.getOrDefault(field, zero), zero.getClass()));
        }
        counters = typed;
    }

    /** WAITED_TIME is "waitedSeconds". */
    private static String fieldOf(StepCounter counter) {
        String words = counter.name().replace("_TIME", "_SECONDS").toLowerCase(Locale.ROOT);
        return WORD_START.matcher(words).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
    }

    static Optional<StepDetailsJson> of(Workload workload) {
        Steps steps = workload.steps();
        Map<Long, Long> byDevice = new TreeMap<>(steps.stepsOnDevices());
        if (byDevice.values().stream().allMatch(count -> count == steps.steps())
                && workload.tallies().keySet().stream().allMatch(key -> byDevice.containsKey(key.device()))) {
            byDevice.clear();
        }
        if (byDevice.isEmpty()
                && steps.periods().equals(DecodePeriods.NONE)
                && steps.latency().equals(Latency.NONE)
                && COUNTERS.stream().noneMatch(steps.counters()::containsKey)) {
            return Optional.empty();
        }
        Map<String, Object> counters = new LinkedHashMap<>();
        COUNTERS.forEach(counter -> counters.put(fieldOf(counter), steps.value(counter)));
        return Optional.of(new StepDetailsJson(
                counters,
                steps.periods().all(),
                steps.periods().knownSinceNanos(),
                LatencyJson.of(steps.latency()),
                byDevice.entrySet().stream()
                        .map(each -> new Device(each.getKey(), each.getValue()))
                        .toList()));
    }

    Steps toSteps() {
        Map<StepCounter, Object> values = new EnumMap<>(StepCounter.class);
        COUNTERS.forEach(counter -> values.put(counter, counters.get(fieldOf(counter))));
        return Steps.of(values)
                .with(new DecodePeriods(spells, spellsKnownSinceNanos))
                .with(waits.map(LatencyJson::toLatency).orElse(Latency.NONE))
                .withDevices(devices.stream().collect(Collectors.toMap(Device::device, Device::steps, Math::addExact)));
    }
}
