package io.ttcensus.agent.source.profile;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.census.model.Layers;
import io.ttcensus.census.model.text.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the layers that a profile has: the one that the user names, and its exact repeats on either side. It looks at one
 * chip's part of one step.
 */
final class ProfiledLayers {
    private static final int MAX_OPS = 500_000;

    private final Profile profile;
    private final ProfileOptions.LayerOps given;
    private final List<Op> sequence = new ArrayList<>();
    private long number;
    private int start = -1;
    private int end = -1;

    private ProfiledLayers(Profile profile, ProfileOptions.LayerOps given) {
        this.profile = profile;
        this.given = given;
    }

    /** Marks the layers' share in {@code specs}. */
    static Layers find(Profile profile, ProfileOptions.LayerOps given, Specs specs) throws IOException {
        ProfiledLayers finder = new ProfiledLayers(profile, given);
        Op first = finder.firstOp();
        Optional<Step> step = first.run().flatMap(profile.plan::stepOf);
        finder.collect(first.deviceKey().device(), step);
        return finder.mark(specs, step);
    }

    private Op firstOp() throws IOException {
        List<Op> found = new ArrayList<>();
        number = 0;
        profile.forEachLine(line -> {
            if (++number >= given.first() && number <= given.last() && found.isEmpty() && line instanceof Op op) {
                found.add(op);
            }
        });
        if (found.isEmpty() || number < given.last()) {
            throw refusal("must name ops among its " + Units.count(number, "line"));
        }
        return found.getFirst();
    }

    private void collect(long chip, Optional<Step> step) throws IOException {
        number = 0;
        profile.forEachLine(line -> {
            boolean isNamed = ++number >= given.first() && number <= given.last();
            if (!(line instanceof Op op) || op.deviceKey().device() != chip) {
                return;
            }
            boolean isInStep = profile.workloadOf(op).equals(profile.name)
                    && op.run().flatMap(profile.plan::stepOf).equals(step);
            if (isNamed && (!isInStep || op.fault().isPresent() || op.spec().isEmpty())) {
                throw refusal(
                        "must lie within one decode step and have times and shapes, and op " + number + " does not");
            }
            if (isInStep && op.fault().isEmpty()) {
                if (sequence.size() == MAX_OPS) {
                    throw refusal("needs a step of at most " + Units.count(MAX_OPS, "op"));
                }
                start = isNamed && start < 0 ? sequence.size() : start;
                sequence.add(op);
                end = isNamed ? sequence.size() : end;
            }
        });
    }

    private Layers mark(Specs specs, Optional<Step> step) {
        // Without traces, the sequence holds all the stated steps.
        long steps = step.isPresent() ? 1 : profile.options.steps().orElse(1);
        int length = end - start;
        long most = sequence.size() / steps;
        if (length > most) {
            throw refusal("names more ops than one step has");
        }
        int from = start;
        int to = end;
        while (to - from + length <= most && repeatsAt(from - length)) {
            from -= length;
        }
        while (to - from + length <= most && repeatsAt(to)) {
            to += length;
        }
        int profiled = (to - from) / length;
        if (profiled > given.total()) {
            throw refusal("occurs " + profiled + " times in a row, which is more than --layers");
        }
        Map<Specs.Identity, Long> all = counts(sequence);
        Map<Specs.Identity, Double> shares = new HashMap<>();
        counts(sequence.subList(from, to))
                .forEach((spec, count) -> shares.put(
                        spec, Math.min(1, (double) (count * steps) / (double) all.getOrDefault(spec, count))));
        specs.markLayers(shares, all.keySet());
        // Untraced gaps are no part of a step, and the gap before a run's first op is the host's.
        double gaps = IntStream.range(Math.max(1, from), step.isPresent() ? to : 0)
                .filter(i -> sequence.get(i).run().equals(sequence.get(i - 1).run()))
                .mapToDouble(i -> sequence.get(i).gapSeconds().orElse(0))
                .sum();
        return new Layers(profiled, given.total(), gaps / profiled);
    }

    private boolean repeatsAt(int at) {
        return at >= 0
                && at + end - start <= sequence.size()
                && IntStream.range(0, end - start)
                        .allMatch(i -> identity(sequence.get(at + i))
                                .map(Specs.Identity::work)
                                .equals(identity(sequence.get(start + i)).map(Specs.Identity::work)));
    }

    private Map<Specs.Identity, Long> counts(List<Op> ops) {
        return ops.stream()
                .flatMap(op -> identity(op).stream())
                .collect(Collectors.groupingBy(each -> each, Collectors.counting()));
    }

    private Optional<Specs.Identity> identity(Op op) {
        return op.spec()
                .map(spec -> new Specs.Identity(
                        profile.options.limits().cut(op.deviceKey().key()), spec));
    }

    private BadInputException refusal(String cause) {
        return new BadInputException(
                "--layer-ops %s-%s of %s %s: take one layer's numbers from \"report --ops\", with the same other options"
                        .formatted(given.first(), given.last(), profile.files.path(), cause));
    }
}
