package io.ttcensus.census.limits;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The kind of op that a family's name shows. The first pattern that matches the name decides. */
@SuppressWarnings("ImmutableEnumChecker")
public enum OpKind {
    /** Chips wait for each other in it. */
    COLLECTIVE("(?<!pre|post|pre_|post_)all_?gather|all_?(reduce|to_?all|broadcast)|reduce_?(scatter|to_?root|to_?one)"
            + "|point_?to_?point|neighbor_?pad|barrier|fabric|^(ring|send|recv|broadcast)"
            + "|^(dispatch|combine)$|selective_?reduce_?combine|slice_?reshard_?async|matmul_?rs$"),
    /** Its work follows the experts that are active, which its shapes do not show. */
    SPARSE_MATMUL("sparse_?matmul"),
    /** How much of its tensors it touches is set at run time. A prefetcher lasts as long as the ops that it serves. */
    SIZED_AT_RUN_TIME("cache|paged|(sdpa|attention|mla).*decode|sparse|prefetch"),
    MATMUL("matmul"),
    CONVOLUTION("conv(?!ert)"),
    /** Prefill's attention. */
    ATTENTION("^(sdpa|scaled_?dot_?product_?attention)$"),
    /** It only moves data, but the model needs its result. */
    REARRANGEMENT("heads|slice|concat|split|^pad|fill_?pad|halo|^fold|^repeat"),
    /** It changes only how a tensor is stored, so another layout may make it unnecessary. */
    MOVEMENT("reshape|permute|transpose|tilize|pad|copy|move|clone|typecast|reshard|sharded|^convert"),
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

    boolean movesData() {
        return this == MOVEMENT || this == REARRANGEMENT;
    }

    public boolean multiplies() {
        return this == MATMUL || this == CONVOLUTION;
    }
}
