package io.ttcensus.bench;

import io.ttcensus.census.limits.MatmulConstant;
import io.ttcensus.census.limits.MatmulModel;
import io.ttcensus.census.model.Architecture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.fitting.leastsquares.MultivariateJacobianFunction;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.Pair;

/** Fits the constants of the matmul model to measured times, and scores it on each source with that source left out. */
@SuppressWarnings("EnumOrdinal")
public final class MatmulFit {
    private static final int MAX_STEPS = 10_000;

    /** Round numbers to start from. A constant that the rows say nothing about keeps its own. */
    private static final Map<MatmulConstant, Double> START = new EnumMap<>(Map.ofEntries(
            Map.entry(MatmulConstant.LAUNCH, 1500.0),
            Map.entry(MatmulConstant.PRODUCT, 3.0),
            Map.entry(MatmulConstant.FEED, 4.0),
            Map.entry(MatmulConstant.ISSUE, 40.0),
            Map.entry(MatmulConstant.FEW_BANKS, 0.5),
            Map.entry(MatmulConstant.STEP, 300.0),
            Map.entry(MatmulConstant.ACTIVATION, 1000.0),
            Map.entry(MatmulConstant.CROWDING, 0.1),
            Map.entry(MatmulConstant.SPILL, 10.0),
            Map.entry(MatmulConstant.HOP, 600.0),
            Map.entry(MatmulConstant.RECEIVER, 10.0),
            Map.entry(MatmulConstant.LINK, 24.0),
            Map.entry(MatmulConstant.REQUEST, 700.0),
            Map.entry(MatmulConstant.INTERLEAVED, 0.75),
            Map.entry(MatmulConstant.SHARDED, 0.9),
            Map.entry(MatmulConstant.WORKERS, 0.9),
            Map.entry(MatmulConstant.WRITE, 0.5)));

    private static final List<MatmulConstant> ALL = List.of(MatmulConstant.values());
    /** From this one on, each architecture has its own value. */
    private static final int FIRST_OWN = MatmulConstant.SPILL.ordinal();
    /** From this one on, a value is a share. */
    private static final int FIRST_SHARE = MatmulConstant.INTERLEAVED.ordinal();

    private static final int OWN = ALL.size() - FIRST_OWN;

    private MatmulFit() {}

    public static void main(String[] arguments) throws IOException {
        List<Evidence> rows = Evidence.read(Path.of(arguments[0]));
        List<Scores.Prediction> unseen = leftOut(rows);
        Scores.table(unseen).forEach(IO::println);
        MatmulModel model = fit(rows);
        for (MatmulConstant constant : ALL) {
            IO.println(String.format(
                    Locale.ROOT,
                    "%s(%.4g, %.4g)",
                    constant,
                    model.constants().applyAsDouble(constant, Architecture.WORMHOLE),
                    model.constants().applyAsDouble(constant, Architecture.BLACKHOLE)));
        }
    }

    /** Each row as it is predicted by constants that were fitted without its source. */
    static List<Scores.Prediction> leftOut(List<Evidence> rows) {
        Map<String, MatmulModel> models = new HashMap<>();
        return rows.stream()
                .map(row -> new Scores.Prediction(
                        row,
                        row.predictedBy(models.computeIfAbsent(
                                row.authors(),
                                authors -> fit(rows.stream()
                                        .filter(other -> !other.authors().equals(authors))
                                        .toList())))))
                .toList();
    }

    /**
     * Least squares on the logarithm of time, softened for outliers. A source weighs as the root of its rows, and a row
     * with a guessed config a quarter.
     */
    static MatmulModel fit(List<Evidence> rows) {
        Map<String, Long> sizes = rows.stream().collect(Collectors.groupingBy(Evidence::source, Collectors.counting()));
        double[] weights = rows.stream()
                .mapToDouble(row ->
                        Math.pow(sizes.getOrDefault(row.source(), 1L).doubleValue(), -0.25)
                                * (row.config().isStated() ? 1 : 0.5))
                .toArray();
        double[] start = new double[ALL.size() + OWN];
        MultivariateJacobianFunction function = point -> {
            RealVector value = residuals(point, rows, weights);
            RealMatrix slopes = new Array2DRowRealMatrix(value.getDimension(), start.length);
            for (int i = 0; i < start.length; i++) {
                RealVector moved = point.copy();
                moved.addToEntry(i, 1e-6);
                slopes.setColumnVector(
                        i, residuals(moved, rows, weights).subtract(value).mapDivide(1e-6));
            }
            return new Pair<>(value, slopes);
        };
        return model(new LevenbergMarquardtOptimizer()
                .withCostRelativeTolerance(1e-7)
                .optimize(new LeastSquaresBuilder()
                        .start(start)
                        .model(function)
                        .target(new double[rows.size() + start.length + OWN])
                        .maxEvaluations(MAX_STEPS)
                        .maxIterations(MAX_STEPS)
                        .build())
                .getPoint());
    }

    /** The architectures' values are drawn towards each other, so that one stands in where the other has no rows. */
    private static RealVector residuals(RealVector point, List<Evidence> rows, double[] weights) {
        MatmulModel model = model(point);
        RealVector misses = new ArrayRealVector(rows.size());
        for (int i = 0; i < weights.length; i++) {
            double miss = Math.log(rows.get(i).predictedBy(model) / rows.get(i).seconds());
            misses.setEntry(i, weights[i] * miss / Math.pow(1 + Math.pow(miss / 0.1, 2), 0.25));
        }
        RealVector apart = point.getSubVector(FIRST_OWN, OWN).subtract(point.getSubVector(ALL.size(), OWN));
        return misses.append(point.mapMultiply(0.06)).append(apart.mapMultiply(0.2));
    }

    /** The point has the logarithms of the values over their starts: Wormhole's, and then those that are Blackhole's own. */
    private static MatmulModel model(RealVector point) {
        double[][] values = new double[Architecture.values().length][ALL.size()];
        START.forEach((constant, start) -> {
            for (Architecture chip : Architecture.values()) {
                int index = constant.ordinal();
                boolean isOwn = chip == Architecture.BLACKHOLE && index >= FIRST_OWN;
                double value = start * Math.exp(point.getEntry(isOwn ? index + OWN : index));
                values[chip.ordinal()][index] = index >= FIRST_SHARE ? Math.min(1, value) : value;
            }
        });
        return new MatmulModel((constant, chip) -> values[chip.ordinal()][constant.ordinal()]);
    }
}
