package io.ttcensus.agent.source.card;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks up the cards' holders when they change, and every 10 s, since a process can be moved to another cgroup. */
final class HolderWatch {
    private static final long REFRESH_NANOS = Duration.ofSeconds(10).toNanos();

    private final Path proc;
    private Map<Integer, List<Long>> known = Map.of();
    private List<Holder> holders = List.of();
    private long refreshedNanos;

    HolderWatch(Path proc) {
        this.proc = proc;
    }

    /** For one thread at a time. */
    List<Holder> of(Map<Integer, List<Long>> pidsByCard, long nowNanos) {
        if (!pidsByCard.equals(known) || nowNanos - refreshedNanos >= REFRESH_NANOS) {
            Map<Long, Holder> byPid = new HashMap<>();
            List<Holder> found = new ArrayList<>();
            pidsByCard.forEach((card, pids) -> pids.forEach(pid -> {
                Holder same = byPid.computeIfAbsent(pid, _ -> Holder.read(proc, card, pid));
                found.add(new Holder(card, same.self(), same.podUid(), same.containerId()));
            }));
            holders = List.copyOf(found);
            known = pidsByCard;
            refreshedNanos = nowNanos;
        }
        return holders;
    }
}
