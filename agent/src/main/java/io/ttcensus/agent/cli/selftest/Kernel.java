package io.ttcensus.agent.cli.selftest;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** The five kernels, each a family, and the widths that they run at. */
@SuppressWarnings("ImmutableEnumChecker")
enum Kernel {
    FFT(Fft::new, 1, 2, 4, 8),
    SOR(Sor::new, 4, 16, 36, 64),
    MONTE_CARLO(MonteCarlo::new, 16, 32, 64, 128),
    SPARSE_MULTIPLY(SparseMultiply::new, 8, 16, 32, 64),
    LU(Lu::new, 1, 4, 16, 64);

    private static final int TILE_SIZE = 32 * 32;

    private final IntFunction<Problem> problem;
    final List<Integer> widths;

    Kernel(IntFunction<Problem> problem, Integer... widths) {
        this.problem = problem;
        this.widths = List.of(widths);
    }

    Problem at(int tiles) {
        return problem.apply(tiles * TILE_SIZE);
    }

    String family() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
