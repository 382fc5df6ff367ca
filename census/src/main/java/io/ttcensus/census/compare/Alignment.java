package io.ttcensus.census.compare;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Rate;
import io.ttcensus.census.model.Tally;
import io.ttcensus.census.model.Tensor;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.Workload;
import io.ttcensus.census.model.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives the same work the same keys on all sides of a comparison. The names are those of the reference, a new run. */
public final class Alignment {
    /** The names that one of ttnn's ops has had, in lower case. */
    private static final List<Set<String>> TTNN_NAMES = List.of(
            Set.of("optimizedconvnew", "conv2d"),
            Set.of("scaleddotproductattention", "sdpa"),
            Set.of("scaleddotproductattentiondecode", "sdpadecode"),
            Set.of("eltwisebinary", "binary", "binaryng"),
            Set.of("eltwiseunary", "unary"),
            Set.of("untilizewithhalov2", "halo"),
            Set.of("maxpool", "maxpoolnew", "maxpool2d", "pool2d"));

    private final Workload reference;
    private final Run ofReference;
    /** The families that have widths on some sides and none on others. */
    private final Set<String> coarse = new HashSet<>();

    private final Set<Rename> renames = new LinkedHashSet<>();

    public record Rename(String from, String to) {}

    public Alignment(Workload reference, List<Workload> sides) {
        this.reference = reference;
        ofReference = new Run(reference);
        Map<String, Set<Boolean>> widths = new HashMap<>();
        for (Workload side : sides) {
            Set<String> sized =
                    keys(side).filter(Key::hasTiles).map(Key::family).collect(Collectors.toSet());
            keys(side)
                    .forEach(key -> widths.computeIfAbsent(key.family(), _ -> new HashSet<>())
                            .add(sized.contains(key.family())));
        }
        widths.forEach((family, kinds) -> {
            if (kinds.size() > 1) {
                coarse.add(family);
            }
        });
    }

    /** Those that {@link #applyTo} has made so far. */
    public List<Rename> renames() {
        return List.copyOf(renames);
    }

    public Workload applyTo(Workload side) {
        Map<Key, Key> keys = side.equals(reference) ? Map.of() : renamedKeys(new Run(side));
        Workload renamed =
                withReshapesPaired(keys.isEmpty() ? side : side.withKeys(key -> keys.getOrDefault(key, key)));
        if (coarse.isEmpty()) {
            return renamed;
        }
        Map<Variant, Tally> variants = new LinkedHashMap<>(renamed.variants());
        variants.keySet()
                .removeIf(variant -> coarse.contains(variant.deviceKey().key().family()));
        return renamed.withVariants(variants)
                .withKeys(key ->
                        coarse.contains(key.family()) ? new Key(key.family(), Names.NONE, Key.UNKNOWN_TILES) : key);
    }

    /** A reshape changes a matmul's width. Its variant moves to the reference's row that has the same weights and data. */
    private Workload withReshapesPaired(Workload side) {
        Set<Key> own = keys(side).collect(Collectors.toSet());
        Map<List<Object>, List<Run.Part>> added = ofReference.variants.values().stream()
                .flatMap(List::stream)
                .filter(part -> !own.contains(part.key()) && isProduct(part.key(), part.spec()))
                .collect(Collectors.groupingBy(
                        part -> weights(part.key(), part.spec().orElseThrow())));
        if (added.isEmpty()) {
            return side;
        }
        Map<DeviceKey, Tally> tallies = new LinkedHashMap<>(side.tallies());
        Map<Variant, Tally> variants = new LinkedHashMap<>(side.variants());
        side.variants().forEach((variant, tally) -> {
            DeviceKey from = variant.deviceKey();
            variant.opSpec()
                    .filter(spec ->
                            !ofReference.keys().contains(from.key()) && isProduct(from.key(), Optional.of(spec)))
                    .flatMap(spec -> added.getOrDefault(weights(from.key(), spec), List.of()).stream()
                            .filter(part -> isReshaped(
                                    spec.inputs().getFirst(),
                                    part.spec().orElseThrow().inputs().getFirst()))
                            .findFirst())
                    .ifPresent(part -> {
                        DeviceKey to = DeviceKey.unbatched(part.key(), from.device());
                        variants.remove(variant);
                        variants.put(new Variant(to, variant.spec(), variant.given()), tally);
                        tallies.merge(from, tally, Tally::minus);
                        tallies.merge(to, tally, Tally::plus);
                    });
        });
        tallies.values().removeIf(Tally::isEmpty);
        return side.with(tallies, variants, side.steps());
    }

    private static boolean isProduct(Key key, Optional<OpSpec> spec) {
        return OpKind.of(key.family()) == OpKind.MATMUL
                && spec.filter(known -> known.inputs().size() >= 2).isPresent();
    }

    private static List<Object> weights(Key key, OpSpec spec) {
        return List.of(key.family(), key.function(), spec.inputs().get(1).shape());
    }

    /** Where padding is not recorded, one tile of rows in each batch may hold a single row. */
    private static boolean isReshaped(Tensor one, Tensor other) {
        Tensor batched = one.batch() > other.batch() ? one : other;
        Tensor flat = one.batch() > other.batch() ? other : one;
        long rows = flat.batch() * flat.logicalY();
        return batched.batch() > flat.batch()
                && (batched.batch() * batched.logicalY() == rows
                        || (batched.logicalY() == Tensor.TILE_SIDE && batched.batch() == rows));
    }

    private Map<Key, Key> renamedKeys(Run side) {
        Map<String, List<Key>> own = byFamily(side);
        Map<String, List<Key>> theirs = byFamily(ofReference);
        List<String> removed = new ArrayList<>(own.keySet());
        removed.removeAll(theirs.keySet());
        List<String> added = new ArrayList<>(theirs.keySet());
        added.removeAll(own.keySet());

        Map<String, String> families = new LinkedHashMap<>();
        for (String family : removed) {
            theirs.keySet().stream()
                    .filter(other -> isSameOp(family, other))
                    .findFirst()
                    .ifPresent(other -> families.put(family, other));
        }
        removed.removeAll(families.keySet());
        added.removeAll(families.values());
        double scale = ofReference.lengthRatioTo(side);
        Map<String, Map<Long, Double>> counts = new HashMap<>();
        added.forEach(family -> counts.put(family, countsByWidth(ofReference, theirs.getOrDefault(family, List.of()))));
        for (String family : removed) {
            Map<Long, Double> before = countsByWidth(side, own.getOrDefault(family, List.of()));
            added.stream()
                    .filter(other -> haveSameWork(before, counts.getOrDefault(other, Map.of()), scale))
                    .findFirst()
                    .ifPresent(other -> {
                        families.put(family, other);
                        added.remove(other);
                    });
        }
        families.forEach((from, to) -> renames.add(new Rename(from, to)));

        Map<Key, Key> keys = new HashMap<>();
        for (Key key : side.keys()) {
            String family = families.get(key.family());
            Key other = family == null
                    ? withActivationOnce(key, side)
                    : counterpart(
                            key, own.getOrDefault(key.family(), List.of()), theirs.getOrDefault(family, List.of()));
            if (!other.equals(key)) {
                keys.put(key, other);
            }
        }
        return keys;
    }

    /** The function may have been renamed with its family, which shows where each side has one row of a width. */
    private static Key counterpart(Key key, List<Key> own, List<Key> theirs) {
        List<Key> asWide =
                theirs.stream().filter(each -> each.tiles() == key.tiles()).toList();
        return asWide.size() == 1
                        && own.stream()
                                        .filter(each -> each.tiles() == key.tiles())
                                        .count()
                                == 1
                ? asWide.getFirst()
                : new Key(theirs.getFirst().family(), key.function(), key.tiles());
    }

    /** Early reports name a matmul's activation twice, as "silu+silu". Any other op may really apply a function twice. */
    private Key withActivationOnce(Key key, Run side) {
        Key once = new Key(key.family(), key.function().replaceFirst("^(\\w+)\\+\\1$", "$1"), key.tiles());
        return OpKind.of(key.family()).multiplies()
                        && !ofReference.keys().contains(key)
                        && ofReference.keys().contains(once)
                        && !side.keys().contains(once)
                ? once
                : key;
    }

    private static boolean isSameOp(String one, String other) {
        List<String> both = List.of(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
        return one.equalsIgnoreCase(other) || TTNN_NAMES.stream().anyMatch(names -> names.containsAll(both));
    }

    /** Counts alone would pair unrelated ops, so the widths must be known. */
    private static boolean haveSameWork(Map<Long, Double> before, Map<Long, Double> after, double scale) {
        return !before.containsKey(Key.UNKNOWN_TILES)
                && before.keySet().equals(after.keySet())
                && before.entrySet().stream()
                        .allMatch(width ->
                                Run.areAsMany(scale * width.getValue(), after.getOrDefault(width.getKey(), 0.0)));
    }

    private static Map<Long, Double> countsByWidth(Run run, List<Key> rows) {
        return rows.stream().collect(Collectors.toMap(Key::tiles, key -> Rate.attempts(run.tally(key)), Double::sum));
    }

    private static Map<String, List<Key>> byFamily(Run run) {
        return run.keys().stream().collect(Collectors.groupingBy(Key::family, LinkedHashMap::new, Collectors.toList()));
    }

    private static Stream<Key> keys(Workload workload) {
        return workload.tallies().keySet().stream().map(DeviceKey::key);
    }
}
