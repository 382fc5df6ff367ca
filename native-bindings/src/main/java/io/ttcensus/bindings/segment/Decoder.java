package io.ttcensus.bindings.segment;

import static io.ttcensus.bindings.segment.BadSegmentException.require;
import static io.ttcensus.bindings.segment.Fields.counterAt;
import static io.ttcensus.bindings.segment.SegmentLayout.BLOCK_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.BRACKETS_OPEN;
import static io.ttcensus.bindings.segment.SegmentLayout.BRACKET_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.BRACKET_IDS;
import static io.ttcensus.bindings.segment.SegmentLayout.BRACKET_START_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.CLEAN_OPS;
import static io.ttcensus.bindings.segment.SegmentLayout.CLEAN_SQUARES;
import static io.ttcensus.bindings.segment.SegmentLayout.CLEAN_TIME_HIGH;
import static io.ttcensus.bindings.segment.SegmentLayout.CLEAN_TIME_LOW;
import static io.ttcensus.bindings.segment.SegmentLayout.CLOCKS;
import static io.ttcensus.bindings.segment.SegmentLayout.COUNTS_FAMILY;
import static io.ttcensus.bindings.segment.SegmentLayout.DURATION_BUCKETS;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENTS;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENTS_RING;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_IDS;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_OUTCOME;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_REARMS;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_SEQUENCE;
import static io.ttcensus.bindings.segment.SegmentLayout.EVENT_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.FACT_NAME;
import static io.ttcensus.bindings.segment.SegmentLayout.FACT_VALUE;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_BATCH_DEPTH;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_BATCH_FAMILIES;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_NAME_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_RECORDED_FAMILIES;
import static io.ttcensus.bindings.segment.SegmentLayout.HEADER_STARTED_UNIX_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.KEY_DEPTH;
import static io.ttcensus.bindings.segment.SegmentLayout.KEY_DEVICE;
import static io.ttcensus.bindings.segment.SegmentLayout.KEY_FAMILY;
import static io.ttcensus.bindings.segment.SegmentLayout.KEY_FUNCTION;
import static io.ttcensus.bindings.segment.SegmentLayout.KEY_TILES;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_BRACKETS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_CLEAN;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_DURATIONS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_EVENTS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_FACT;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_FILTERED_FAMILY;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_SPEC;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_SUCCESSIONS;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_TEXT;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_UNCLEAN;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_UNTIMED;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_V1_PREDECESSOR;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_VARIANT;
import static io.ttcensus.bindings.segment.SegmentLayout.KIND_WORKLOAD;
import static io.ttcensus.bindings.segment.SegmentLayout.LOSSES;
import static io.ttcensus.bindings.segment.SegmentLayout.OPEN_BRACKETS;
import static io.ttcensus.bindings.segment.SegmentLayout.RECORD_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SUCCESSIONS;
import static io.ttcensus.bindings.segment.SegmentLayout.SUCCESSIONS_SLOTS;
import static io.ttcensus.bindings.segment.SegmentLayout.SUCCESSION_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.SUCCESSION_COUNT;
import static io.ttcensus.bindings.segment.SegmentLayout.SUCCESSION_IDS;
import static io.ttcensus.bindings.segment.SegmentLayout.TEXT_BYTES;
import static io.ttcensus.bindings.segment.SegmentLayout.TEXT_LENGTH;
import static io.ttcensus.bindings.segment.SegmentLayout.UNCLEAN_FAILED;
import static io.ttcensus.bindings.segment.SegmentLayout.UNCLEAN_REARMS;
import static io.ttcensus.bindings.segment.SegmentLayout.UNCLEAN_RECOVERED;
import static io.ttcensus.bindings.segment.SegmentLayout.UNCLEAN_TIME_HIGH;
import static io.ttcensus.bindings.segment.SegmentLayout.UNCLEAN_TIME_LOW;
import static io.ttcensus.bindings.segment.SegmentLayout.UNTIMED_BLOCK;
import static io.ttcensus.bindings.segment.SegmentLayout.UNTIMED_COUNT;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_PREDECESSOR_AFTER;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_PREDECESSOR_COUNT;
import static io.ttcensus.bindings.segment.SegmentLayout.V1_PREDECESSOR_KEY;
import static io.ttcensus.bindings.segment.SegmentLayout.VARIANT_BLOCK;
import static io.ttcensus.bindings.segment.SegmentLayout.VARIANT_SPEC;
import static io.ttcensus.bindings.segment.SegmentLayout.WORKLOAD_CLOCK;
import static io.ttcensus.bindings.segment.SegmentLayout.WORKLOAD_DROPPED_NANOS;
import static io.ttcensus.bindings.segment.SegmentLayout.WORKLOAD_LOST;
import static io.ttcensus.bindings.segment.SegmentLayout.WORKLOAD_NAME;

import io.ttcensus.census.model.Census;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Facts;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.Losses;
import io.ttcensus.census.model.Placement;
import io.ttcensus.census.model.Replays;
import io.ttcensus.census.model.Settings;
import io.ttcensus.census.model.StepLog;
import io.ttcensus.census.model.Tallies;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.WorkloadId;
import io.ttcensus.census.model.text.NameList;
import io.ttcensus.census.model.text.Names;
import io.ttcensus.census.model.time.Elapsed;
import io.ttcensus.census.model.time.Histogram;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Turns an image into a census, checking every reference, count and name on the way. */
final class Decoder {
    private final Image image;
    private final DecodeCache cache;

    private final Records<DeviceKey> keys;
    private final Records<WorkloadParts> workloads = new Records<>();
    private final List<WorkloadParts> workloadsInOrder = new ArrayList<>();
    private final List<Integer> withSlots = new ArrayList<>();
    private final List<SegmentContents.OpenBracket> open = new ArrayList<>();
    private final Fields fields;
    private final StepDecoder steps;

    Decoder(Image image, DecodeCache cache) {
        this.image = image;
        this.cache = cache;

        keys = cache.keys;
        fields = new Fields(image);
        steps = new StepDecoder(image, fields, workloads);
    }

    /** Call it once. {@code earlier} is what the last read of the segment gave. */
    SegmentContents decode(Census earlier) throws BadSegmentException {
        for (int at = HEADER_BYTES; at < image.bytes(); at = next(at)) {
            if (at >= cache.bytes) {
                decodeOnce(at);
            }
            decodeRecord(at);
        }
        cache.bytes = image.bytes();
        // Slots are filled after their record was published, and may refer to later records.
        for (int at : withSlots) {
            decodeSlots(at);
        }
        for (WorkloadParts parts : workloadsInOrder) {
            if (parts.log != 0) {
                LogDecoder log = new LogDecoder(
                        image, fields, keys, slot -> image.pages.opsOf(slot, cache.described), parts.log);
                parts.steps = parts.steps.with(log.decode(
                        parts.growthRecords,
                        earlier.workload(parts.id).map(Workload::log).orElse(StepLog.NONE)));
            }
        }
        Instant started = Instant.EPOCH.plusNanos(image.word(HEADER_STARTED_UNIX_NANOS));
        int nameBytes = image.int32(HEADER_NAME_BYTES);
        int batchDepth = image.int32(HEADER_BATCH_DEPTH);
        require(nameBytes > 0 && batchDepth > 0, "its settings are impossible");
        Settings settings = new Settings(
                started,
                setting(SegmentLayout.HEADER_BUILD),
                batchDepth,
                setting(SegmentLayout.HEADER_INVALID_BATCH_DEPTH),
                NameList.parse(setting(HEADER_BATCH_FAMILIES).orElse("")),
                NameList.parse(setting(HEADER_RECORDED_FAMILIES).orElse("")),
                nameBytes,
                OptionalInt.empty(),
                cache.familiesSeen,
                Facts.NONE,
                Placement.UNKNOWN,
                Optional.empty());
        Census census = new Census(
                workloadsInOrder.stream().map(parts -> parts.workload(settings)).toList());
        return new SegmentContents(
                census,
                List.copyOf(open),
                List.copyOf(steps.open),
                List.copyOf(steps.latency.requests),
                new ProcessId(image.word(SegmentLayout.HEADER_PID_NAMESPACE), image.uint32(SegmentLayout.HEADER_PID)),
                started,
                image.isWhole());
    }

    private WorkloadParts ownerOf(int record) throws BadSegmentException {
        return fields.follow(workloads, record + SegmentLayout.OWNER);
    }

    private int next(int record) {
        return record + image.int32(record + RECORD_BYTES);
    }

    /** Decodes the records that never change. */
    private void decodeOnce(int at) throws BadSegmentException {
        switch (image.kind(at)) {
            case KIND_TEXT -> cache.texts.put(at, decodeText(at));
            case KIND_KEY -> keys.put(at, decodeKey(at));
            case KIND_SPEC -> cache.specs.put(at, decodeSpec(at));
            case KIND_CLEAN -> cache.described.put(at, new Variant(fields.follow(keys, at + BLOCK_KEY), ""));
            case KIND_VARIANT -> claimBlock(at);
            default -> {}
        }
    }

    private void decodeRecord(int at) throws BadSegmentException {
        switch (image.kind(at)) {
            case KIND_BRACKETS, KIND_EVENTS, KIND_SUCCESSIONS -> withSlots.add(at);
            case KIND_WORKLOAD -> workloads.put(at, decodeWorkload(at));
            case KIND_CLEAN -> addClean(at);
            case KIND_VARIANT -> addVariant(at);
            case KIND_UNCLEAN -> addUnclean(at);
            case KIND_UNTIMED -> addUntimed(at);
            case KIND_FACT -> addFact(at);
            case KIND_DURATIONS ->
                ownerOf(at)
                        .durations
                        .merge(
                                fields.follow(cache.texts, at + COUNTS_FAMILY),
                                fields.histogram(at, DURATION_BUCKETS),
                                Histogram::plus);
            case KIND_V1_PREDECESSOR -> addPredecessor(at);
            case KIND_FILTERED_FAMILY -> cache.familiesSeen.add(fields.follow(cache.texts, at + COUNTS_FAMILY));
            default -> steps.decode(at);
        }
    }

    private String decodeText(int at) throws BadSegmentException {
        int length = image.int32(at + TEXT_LENGTH);
        require(length >= 0 && length <= image.int32(at + RECORD_BYTES) - TEXT_BYTES, "a text overruns its record");
        // Bytes that are not UTF-8 become U+FFFD, and names that are then equal merge.
        return length == 0 ? Names.NONE : new String(image.slice(at + TEXT_BYTES, length), StandardCharsets.UTF_8);
    }

    private String decodeSpec(int at) throws BadSegmentException {
        int length = image.int32(at + TEXT_LENGTH);
        require(length > 0 && length <= Variant.MAX_SPEC_BYTES, "a spec's length is impossible");
        cache.specCount++;
        require(cache.specCount <= Variant.MAX_SPECS, "it has too many specs");
        return decodeText(at);
    }

    private WorkloadParts decodeWorkload(int at) throws BadSegmentException {
        long clock = image.uint32(at + WORKLOAD_CLOCK);
        require(clock < CLOCKS.size(), "a workload's clock is unknown");
        Map<Loss, Long> lost = new EnumMap<>(Loss.class);
        for (int i = 0; i < LOSSES.size(); i++) {
            lost.put(LOSSES.get(i), fields.count(at + WORKLOAD_LOST + i * Long.BYTES));
        }
        Losses losses = new Losses(lost, fields.nanos(at + WORKLOAD_DROPPED_NANOS));
        workloadsInOrder.add(new WorkloadParts(
                WorkloadId.parse(fields.follow(cache.texts, at + WORKLOAD_NAME), CLOCKS.get((int) clock)),
                losses,
                cache.deviceKeys.computeIfAbsent(at, _ -> new Tallies.Keys<>()),
                cache.variantKeys.computeIfAbsent(at, _ -> new Tallies.Keys<>())));
        return workloadsInOrder.getLast();
    }

    private DeviceKey decodeKey(int at) throws BadSegmentException {
        long tiles = image.uint32(at + KEY_TILES) == 0 ? Key.UNKNOWN_TILES : image.uint32(at + KEY_TILES);
        Key key = new Key(
                fields.follow(cache.texts, at + KEY_FAMILY), fields.follow(cache.texts, at + KEY_FUNCTION), tiles);
        long depth = image.uint32(at + KEY_DEPTH);
        require(depth > 0, "a key has a batch depth of 0");
        cache.familiesSeen.add(key.family());
        return new DeviceKey(key, image.uint32(at + KEY_DEVICE), depth);
    }

    private Tally decodeClean(int at) throws BadSegmentException {
        long ops = fields.count(counterAt(at, CLEAN_OPS));
        double squaredNanos = fields.sum(counterAt(at, CLEAN_SQUARES));
        Elapsed time = fields.time(counterAt(at, CLEAN_TIME_LOW), counterAt(at, CLEAN_TIME_HIGH), ops);
        // These two can be written just before their samples are counted, and then wait for the next read.
        Elapsed warmUp = fields.femtos(counterAt(at, SegmentLayout.CLEAN_WARM_UP_FEMTOS));
        warmUp = warmUp.compareTo(time) > 0 ? Elapsed.ZERO : warmUp;
        Elapsed stalls = fields.nanos(counterAt(at, SegmentLayout.CLEAN_STALL_NANOS));
        stalls = stalls.compareTo(time) > 0 ? time : stalls;
        double steadySquares = Math.max(0, squaredNanos / 1e18 - warmUp.seconds() * warmUp.seconds());
        return Tally.ZERO.withClean(ops, time, steadySquares, warmUp.isZero() ? 0 : 1, warmUp, stalls);
    }

    /** Most of these blocks were made ahead of a replay that never came. */
    private void addUnclean(int at) throws BadSegmentException {
        if (image.word(counterAt(at, UNCLEAN_RECOVERED)) != 0 || image.word(counterAt(at, UNCLEAN_FAILED)) != 0) {
            addToRow(at, decodeUnclean(at));
        }
    }

    private Tally decodeUnclean(int at) throws BadSegmentException {
        long recovered = fields.count(counterAt(at, UNCLEAN_RECOVERED));
        long rearms = fields.count(counterAt(at, UNCLEAN_REARMS));
        require(rearms >= recovered, "a row has more replays than re-arms");
        Elapsed time = fields.time(counterAt(at, UNCLEAN_TIME_LOW), counterAt(at, UNCLEAN_TIME_HIGH), recovered);
        long failed = fields.count(counterAt(at, UNCLEAN_FAILED));
        Elapsed failedTime = fields.nanos(counterAt(at, SegmentLayout.UNCLEAN_FAILED_NANOS));
        require(failed > 0 || failedTime.isZero(), "a row has failed time but no failure");
        return Tally.unclean(recovered, time, rearms, failed, failedTime);
    }

    private void addClean(int at) throws BadSegmentException {
        Tally tally = image.hasChanged(at) ? null : cache.cleanTallies.get(at);
        if (tally == null) {
            tally = decodeClean(at);
            cache.cleanTallies.put(at, tally);
        } else {
            fields.count(counterAt(at, CLEAN_OPS));
        }
        addToRow(at, tally);
    }

    /** A block can belong to only one variant, so a row's variants never add up to more than the row. */
    private void claimBlock(int at) throws BadSegmentException {
        Variant plain = fields.follow(cache.described, at + VARIANT_BLOCK);
        require(plain.spec().isEmpty(), "a record refers to one that is not there");
        require(!plain.deviceKey().isBatched(), "a batch has a variant");
        cache.described.put(
                image.int32(at + VARIANT_BLOCK),
                new Variant(plain.deviceKey(), fields.follow(cache.specs, at + VARIANT_SPEC)));
    }

    private void addVariant(int at) throws BadSegmentException {
        Variant variant = fields.follow(cache.described, at + VARIANT_BLOCK);
        ownerOf(image.int32(at + VARIANT_BLOCK))
                .variants
                .add(variant, fields.follow(cache.cleanTallies, at + VARIANT_BLOCK));
    }

    private void addUntimed(int at) throws BadSegmentException {
        Variant variant = fields.follow(cache.described, at + UNTIMED_BLOCK);
        int record = image.int32(at + UNTIMED_BLOCK);
        Tally tally = Tally.untimed(fields.count(at + UNTIMED_COUNT));
        addToRow(record, tally);
        if (!variant.spec().isEmpty()) {
            ownerOf(record).variants.add(variant, tally);
        }
    }

    private void addFact(int at) throws BadSegmentException {
        Map<String, String> facts = ownerOf(at).facts;
        String name = fields.follow(cache.texts, at + FACT_NAME);
        if (image.int32(at + FACT_VALUE) == 0) {
            facts.remove(name);
        } else {
            facts.put(name, fields.follow(cache.texts, at + FACT_VALUE));
        }
    }

    private void addToRow(int at, Tally tally) throws BadSegmentException {
        WorkloadParts owner = ownerOf(at);
        owner.tallies.add(fields.follow(keys, at + BLOCK_KEY), tally);
        owner.hasCutNames |= image.int32(image.int32(at + BLOCK_KEY) + SegmentLayout.KEY_IS_CUT) != 0;
    }

    private void addPredecessor(int at) throws BadSegmentException {
        Replays.Predecessor predecessor = new Replays.Predecessor(
                fields.follow(keys, at + V1_PREDECESSOR_KEY).key(),
                fields.follow(keys, at + V1_PREDECESSOR_AFTER).key());
        ownerOf(at).predecessors.merge(predecessor, fields.count(at + V1_PREDECESSOR_COUNT), Math::addExact);
    }

    private void decodeSlots(int at) throws BadSegmentException {
        int kind = image.kind(at);
        for (int i = 0; kind == KIND_BRACKETS && i < OPEN_BRACKETS; i++) {
            addBracket(at + BRACKETS_OPEN + i * BRACKET_BYTES);
        }
        for (int i = 0; kind == KIND_SUCCESSIONS && i < SUCCESSIONS; i++) {
            addSuccession(at + SUCCESSIONS_SLOTS + i * SUCCESSION_BYTES);
        }
        for (int i = 0; kind == KIND_EVENTS && i < EVENTS; i++) {
            addEvent(at + EVENTS_RING + i * EVENT_BYTES);
        }
    }

    /** A slot that refers to a record beyond the image is left for the next read. */
    private void addBracket(int slot) {
        long startNanos = image.word(slot + BRACKET_START_NANOS);
        DeviceKey deviceKey = keys.get(image.int32(slot + BRACKET_IDS));
        WorkloadParts workload = workloads.get(upperHalf(slot + BRACKET_IDS));
        if (startNanos > 0 && deviceKey != null && workload != null) {
            open.add(new SegmentContents.OpenBracket(workload.id, deviceKey, fields.onOwnClock(startNanos)));
        }
    }

    private void addSuccession(int slot) throws BadSegmentException {
        int block = upperHalf(slot + SUCCESSION_IDS);
        Variant replayed = cache.described.get(block);
        DeviceKey after = keys.get(image.int32(slot + SUCCESSION_IDS));
        if (replayed != null && after != null) {
            ownerOf(block)
                    .predecessors
                    .merge(
                            new Replays.Predecessor(replayed.deviceKey().key(), after.key()),
                            fields.count(slot + SUCCESSION_COUNT),
                            Math::addExact);
        }
    }

    private void addEvent(int slot) throws BadSegmentException {
        DeviceKey deviceKey = keys.get(image.int32(slot + EVENT_IDS));
        WorkloadParts workload = workloads.get(upperHalf(slot + EVENT_IDS));
        if (image.word(slot + EVENT_SEQUENCE) != 0 && deviceKey != null && workload != null) {
            workload.events.add(new Replays.ReplayEvent(
                    Instant.EPOCH.plusNanos(image.word(slot + EVENT_UNIX_NANOS)),
                    deviceKey,
                    upperHalf(slot + EVENT_OUTCOME) != 0,
                    fields.nanos(slot + EVENT_NANOS),
                    fields.count(slot + EVENT_REARMS),
                    Optional.ofNullable(keys.get(image.int32(slot + EVENT_OUTCOME)))
                            .map(DeviceKey::key)));
        }
    }

    private int upperHalf(int word) {
        return image.int32(word + Integer.BYTES);
    }

    private Optional<String> setting(int field) throws BadSegmentException {
        return image.int32(field) == 0 ? Optional.empty() : Optional.of(fields.follow(cache.texts, field));
    }
}
