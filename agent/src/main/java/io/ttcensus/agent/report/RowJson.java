package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.JsonObject;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Row;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Variant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;

/** A row, with its descriptors by chip and its batches by depth. */
record RowJson(
        String function,
        Optional<Long> tiles,
        @JsonUnwrapped TallyJson total,
        @Derived Optional<JsonObject> answers,
        List<Device> devices,
        List<Batch> batches,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<VariantJson> variants) {

    record Device(
            @JsonProperty(required = true) long device,
            @JsonUnwrapped TallyJson total,
            OptionalDouble squaredSeconds) {
        static List<Device> of(Map<Long, Tally> chips) {
            return chips.entrySet().stream()
                    .map(chip -> new Device(
                            chip.getKey(),
                            TallyJson.ofChip(chip.getValue()),
                            OptionalDouble.of(chip.getValue().squaredSeconds())))
                    .toList();
        }

        Device {
            total.require();
            if (!Double.isFinite(squaredSeconds.orElse(0))) {
                throw BadJsonException.isNot("squaredSeconds", "a number");
            }
        }

        Tally toTally() {
            return total.toTally(squaredSeconds.orElse(0));
        }
    }

    record Batch(long depth, @JsonUnwrapped TallyJson total, List<Device> devices) {
        Batch {
            total.require();
            if (depth < 2) {
                throw BadJsonException.isNot("depth", "2 or more");
            }
        }
    }

    RowJson {
        total.require();
        if (tiles.filter(given -> given < 1 || given > Key.MAX_TILES).isPresent()) {
            throw BadJsonException.isNot("tiles", "from 1 to " + Key.MAX_TILES);
        }
    }

    /** Corrects a key that was read inline, where missing tiles have become 0. */
    static Key restored(Key key) {
        return key.tiles() == 0 ? new Key(key.family(), key.function(), Key.UNKNOWN_TILES) : key;
    }

    static RowJson of(Row row, Optional<JsonObject> answers, List<VariantJson> variants) {
        return new RowJson(
                row.key().function(),
                Optional.of(row.key().tiles()).filter(_ -> row.key().hasTiles()),
                TallyJson.of(row.total()),
                answers,
                Device.of(row.devices()),
                row.batches().entrySet().stream()
                        .map(batch -> new Batch(
                                batch.getKey(), TallyJson.of(row.atDepth(batch.getKey())), Device.of(batch.getValue())))
                        .toList(),
                variants);
    }

    void addTo(Map<DeviceKey, Tally> tallies, Map<Variant, Tally> described, String family, Consumer<String> warnings) {
        Key key = new Key(family, function, tiles.orElse(Key.UNKNOWN_TILES));
        Tally unbatched = total.toTally(0);
        for (Batch batch : batches) {
            addChips(tallies, key, batch.depth, batch.total.toTally(0), batch.devices, warnings);
            unbatched = unbatched.minus(batch.total.toTally(0).withoutClean());
        }
        if (!unbatched.covers(Tally.ZERO)) {
            throw new BadJsonException("the batches of " + key + " have more replays or failures than their row");
        }
        addChips(tallies, key, 1, unbatched, devices, warnings);
        VariantJson.addTo(described, variants, key, tallies, warnings);
    }

    /** Where a row and its chips disagree, the file was edited. The row's figures are then used, as if from one chip. */
    private static void addChips(
            Map<DeviceKey, Tally> tallies,
            Key key,
            long depth,
            Tally whole,
            List<Device> chips,
            Consumer<String> warnings) {
        if (TallyJson.agree(whole, Tally.sum(chips.stream().map(Device::toTally)))) {
            chips.forEach(chip -> tallies.merge(new DeviceKey(key, chip.device, depth), chip.toTally(), Tally::plus));
            return;
        }
        if (!chips.isEmpty()) {
            warnings.accept("a row is not the sum of its chips; the row was used, and counted under its first chip");
        }
        tallies.merge(new DeviceKey(key, chips.isEmpty() ? 0 : chips.getFirst().device, depth), whole, Tally::plus);
    }
}
