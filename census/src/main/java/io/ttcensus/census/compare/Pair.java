package io.ttcensus.census.compare;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.OpSpec;
import io.ttcensus.census.model.Tensor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Ops of one row that are compared with each other. A side that has none of them has a part without chips. */
record Pair(Run.Part before, Run.Part after) {
    static final String UNKNOWN_CHANGE = "other attributes";

    private static final int SETTINGS_NAMED = 4;
    /** These are named first, since the other settings mostly follow from them. */
    private static final Pattern TELLING = Pattern.compile("program_config|in0_block_w|num_workers|[qk]_chunk_size");

    /** Pairs the variants if both sides have some, and otherwise the whole row. Variants with equal shapes may pair up. */
    static List<Pair> of(Key key, Run base, Run run) {
        Run.Part none = new Run.Part(key, Optional.empty(), Map.of());
        List<Run.Part> removed = new ArrayList<>(base.variants.getOrDefault(key, List.of()));
        List<Run.Part> added = new ArrayList<>(run.variants.getOrDefault(key, List.of()));
        if (removed.stream().allMatch(part -> part.spec().isEmpty())
                || added.stream().allMatch(part -> part.spec().isEmpty())) {
            return List.of(new Pair(base.row(key), run.row(key)));
        }
        List<Pair> pairs = new ArrayList<>();
        List<Function<OpSpec, Object>> matchKeys = List.of(
                spec -> spec,
                spec -> List.of(spec.inputs(), spec.outputs(), spec.cores(), spec.fidelity()),
                spec -> List.of(shapes(spec.inputs()), shapes(spec.outputs()), spec.attributes()),
                spec -> List.of(shapes(spec.inputs()), shapes(spec.outputs())),
                spec -> OpKind.of(key.family()).multiplies() ? productShape(spec) : spec);
        for (Function<OpSpec, Object> matchKey : matchKeys) {
            Map<Optional<Object>, Deque<Run.Part>> waiting = new HashMap<>();
            added.forEach(part -> waiting.computeIfAbsent(part.spec().map(matchKey), _ -> new ArrayDeque<>())
                    .add(part));
            Set<Optional<OpSpec>> taken = new HashSet<>();
            removed.removeIf(part -> {
                Run.Part like = waiting.getOrDefault(part.spec().map(matchKey), new ArrayDeque<>())
                        .poll();
                return like != null && taken.add(like.spec()) && pairs.add(new Pair(part, like));
            });
            added.removeIf(part -> taken.contains(part.spec()));
        }
        removed.forEach(part -> pairs.add(new Pair(part, none)));
        added.forEach(part -> pairs.add(new Pair(none, part)));
        return pairs;
    }

    /** Sources differ in how they give a product's batch, its bias and a convolution's input. */
    private static Object productShape(OpSpec spec) {
        if (spec.inputs().size() < 2) {
            return spec;
        }
        Tensor weights = spec.inputs().get(1);
        return List.of(weights.y(), weights.x());
    }

    private static List<String> shapes(List<Tensor> tensors) {
        return tensors.stream().map(Tensor::shape).toList();
    }

    Key key() {
        return before.key();
    }

    boolean isMeasured() {
        return before.total().ops() > 0 && after.total().ops() > 0;
    }

    /** A variant's inputs: "32×4096, 4096×14336". */
    Optional<String> shapes() {
        return before.spec()
                .or(after::spec)
                .filter(OpSpec::hasShapes)
                .map(spec ->
                        String.join(", ", shapes(spec.inputs().stream().limit(2).toList())))
                .filter(text -> !text.isEmpty());
    }

    /** "weights BFP8 → BFP4, 64 → 8 cores". */
    Optional<String> whatChanged() {
        if (before.spec().isEmpty() || after.spec().isEmpty()) {
            return Optional.empty();
        }
        OpSpec was = before.spec().get();
        OpSpec is = after.spec().get();
        Set<String> changes = new LinkedHashSet<>();
        boolean hasWeights = OpKind.of(key().family()).multiplies();
        if (hasWeights
                && !was.inputs().isEmpty()
                && !is.inputs().isEmpty()
                && was.inputs().getFirst().batch() != is.inputs().getFirst().batch()) {
            changes.add("input " + was.inputs().getFirst().labelledShape() + " → "
                    + is.inputs().getFirst().labelledShape());
        }
        for (int i = 0; i < Math.min(was.inputs().size(), is.inputs().size()); i++) {
            tensor(
                    hasWeights && i == 1 ? "weights " : "input " + i + " ",
                    was.inputs().get(i),
                    is.inputs().get(i),
                    changes);
        }
        for (int i = 0; i < Math.min(was.outputs().size(), is.outputs().size()); i++) {
            tensor("output ", was.outputs().get(i), is.outputs().get(i), changes);
        }
        if (was.cores().isPresent() && is.cores().isPresent() && !was.cores().equals(is.cores())) {
            changes.add(was.cores().getAsInt() + " → " + is.cores().getAsInt() + " cores");
        }
        differ("", was.fidelity(), is.fidelity(), changes);
        was.config().changesTo(is.config()).stream()
                .sorted(Comparator.comparing(text -> !TELLING.matcher(text).lookingAt()))
                .limit(SETTINGS_NAMED)
                .forEach(changes::add);
        if (changes.isEmpty() && !was.attributes().equals(is.attributes())) {
            changes.add(UNKNOWN_CHANGE);
        }
        return Optional.of(String.join(", ", changes)).filter(text -> !text.isEmpty());
    }

    private static void tensor(String name, Tensor was, Tensor is, Set<String> changes) {
        differ(name, was.shortType(), is.shortType(), changes);
        differ(name, was.layout(), is.layout(), changes);
        differ(name, was.memory(), is.memory(), changes);
    }

    private static void differ(String name, String was, String is, Set<String> changes) {
        if (!was.equals(is) && !was.isEmpty() && !is.isEmpty()) {
            changes.add(name + was + " → " + is);
        }
    }
}
