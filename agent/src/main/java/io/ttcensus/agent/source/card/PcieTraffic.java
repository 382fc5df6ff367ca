package io.ttcensus.agent.source.card;

import static io.ttcensus.agent.source.card.Attribute.ALL_ONES;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns a card's 32-bit PCIe counters into totals that never fall. A counter falls both when it wraps and when the card
 * is reset. Where the two cannot be told apart, the interval is left out.
 */
final class PcieTraffic {
    private static final List<String> FLOWS = List.of(
            "mst_rd_data_word_received",
            "mst_posted_wr_data_word_sent",
            "mst_nonposted_wr_data_word_sent",
            "slv_rd_data_word_sent",
            "slv_posted_wr_data_word_received",
            "slv_nonposted_wr_data_word_received");
    private static final List<String> NOCS = List.of("0", "1");
    private static final int COUNTERS = FLOWS.size() * NOCS.size();
    private static final int WORD_BYTES = 32;
    // Sixteen lanes of PCIe 5.0, the fastest link of any card.
    private static final double MAX_WORDS_PER_SECOND = 64e9 / WORD_BYTES;
    private static final long UNKNOWN = -1;

    private final long[] totalWords = new long[COUNTERS];
    private final long[] last = new long[COUNTERS];
    private long lastNanos;

    PcieTraffic() {
        interrupt();
    }

    /** The counters' files, in the order that {@link #read} takes them. */
    static List<Path> files(Path folder) {
        return FLOWS.stream()
                .flatMap(flow -> NOCS.stream().map(noc -> folder.resolve(flow + noc)))
                .toList();
    }

    /** Call when the card may have been reset. The next reading then only sets a new baseline. */
    void interrupt() {
        Arrays.fill(last, UNKNOWN);
    }

    /** Adds the traffic since the last reading. False if the counters read all ones. */
    boolean read(List<Path> files, long nowNanos) {
        long[] now = new long[COUNTERS];
        int deadSigns = 0;
        for (int i = 0; i < COUNTERS; i++) {
            now[i] = i < files.size() ? Attribute.number(files.get(i)).orElse(UNKNOWN) : UNKNOWN;
            if (now[i] == ALL_ONES) {
                now[i] = UNKNOWN;
                deadSigns++;
            }
        }
        if (deadSigns >= Telemetry.DEAD_CARD_SIGNS) {
            return false;
        }
        // Reading the counters takes time, so the bound allows for at least one second of traffic.
        if (isTraffic(now, MAX_WORDS_PER_SECOND * Math.max(1, (nowNanos - lastNanos) / 1e9))) {
            for (int i = 0; i < COUNTERS; i++) {
                totalWords[i] += words(i, now);
            }
        }
        System.arraycopy(now, 0, last, 0, COUNTERS);
        lastNanos = nowNanos;
        return true;
    }

    /** A reset clears all the counters together, so one change that traffic cannot explain invalidates them all. */
    private boolean isTraffic(long[] now, double maxWords) {
        int fallen = 0;
        int used = 0;
        for (int i = 0; i < COUNTERS; i++) {
            if (words(i, now) > maxWords) {
                return false;
            }
            if (last[i] > 0 && now[i] != UNKNOWN) {
                used++;
                fallen += now[i] < last[i] ? 1 : 0;
            }
        }
        boolean anyFallCouldBeAWrap = maxWords > ALL_ONES;
        boolean allFellTogether = fallen > 1 && fallen == used;
        return fallen == 0 || !(anyFallCouldBeAWrap || allFellTogether);
    }

    private long words(int counter, long[] now) {
        return last[counter] == UNKNOWN || now[counter] == UNKNOWN ? 0 : (now[counter] - last[counter]) & ALL_ONES;
    }

    /** The totals of the counters that were readable in the latest reading. */
    List<Reading.PcieTotal> totals() {
        List<Reading.PcieTotal> totals = new ArrayList<>(COUNTERS);
        for (int i = 0; i < COUNTERS; i++) {
            if (last[i] != UNKNOWN) {
                totals.add(new Reading.PcieTotal(
                        FLOWS.get(i / NOCS.size()), NOCS.get(i % NOCS.size()), (double) totalWords[i] * WORD_BYTES));
            }
        }
        return totals;
    }
}
