package io.ttcensus.census.limits;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The kind of op that a family's name shows. The first pattern that matches the name decides. */
@SuppressWarnings("ImmutableEnumChecker")
public enum OpKind {
    /** Chips wait for each other in it. */
    COLLECTIVE(
            "all_?(gather|reduce|to_?all|broadcast)|reduce_?(scatter|to_?root)|point_?to_?point|neighbor|barrier|fabric|^(ring|send|recv|broadcast)"),
    /** How much of its tensors it touches is set at run time. A prefetcher lasts as long as the ops that it serves. */
    SIZED_AT_RUN_TIME("cache|paged|(sdpa|attention|mla).*decode|sparse|prefetch"),
    MATMUL("matmul"),
    CONVOLUTION("conv(?!ert)"),
    MOVEMENT(
            "reshape|permute|transpose|tilize|slice|concat|split|pad|copy|move|clone|halo|typecast|reshard|sharded|heads|^fold|^repeat|^convert"),
    OTHER("");

    private static final int MAX_CACHED = 4096;
    private static final Map<String, OpKind> BY_FAMILY = new ConcurrentHashMap<>();

    private final Pattern names;

    OpKind(String names) {
        this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    }

    public static OpKind of(String family) {
        if (BY_FAMILY.size() > MAX_CACHED) {
            BY_FAMILY.clear();
        }
        return BY_FAMILY.computeIfAbsent(
                family,
                _ -> Arrays.stream(values())
                        .filter(kind -> kind.names.matcher(family).find())
                        .findFirst()
                        .orElseThrow());
    }

    public boolean multiplies() {
        return this == MATMUL || this == CONVOLUTION;
    }
}
