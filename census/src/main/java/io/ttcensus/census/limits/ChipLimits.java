package io.ttcensus.census.limits;

import io.ttcensus.census.model.Architecture;
import io.ttcensus.census.model.Hardware;
import io.ttcensus.census.model.text.Units;
import java.util.Optional;

/** A chip's peak rates, its DRAM banks and its cores. {@code board} is empty where only the architecture is known. */
public record ChipLimits(
        Architecture architecture,
        Optional<String> board,
        double clockHertz,
        double dramBytesPerSecond,
        int dramBanks,
        int cores) {
    public static Optional<ChipLimits> of(Hardware given) {
        return given.board()
                .map(board -> new ChipLimits(
                        board.architecture,
                        Optional.of(board.toString()).filter(_ -> board != board.general()),
                        1e9 * given.clockGigahertz().orElse(board.architecture.clockGigahertz),
                        1e9 * given.dramGigabytesPerSecond().orElse(board.dramGigabytesPerSecond),
                        board.dramBanks,
                        given.cores().orElse(board.cores)));
    }

    /** "Wormhole (1 GHz, 288 GB/s, 64 cores)", or "p100a (1.35 GHz, 448 GB/s in 7 banks, 110 cores)". */
    public String label() {
        return board.orElse(architecture.title) + " (" + Units.number(clockHertz / 1e9) + " GHz, "
                + Units.number(dramBytesPerSecond / 1e9) + " GB/s"
                + board.map(_ -> " in " + dramBanks + " banks").orElse("") + ", " + Units.count(cores, "core") + ")";
    }
}
