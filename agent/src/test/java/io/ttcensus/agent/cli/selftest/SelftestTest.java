package io.ttcensus.agent.cli.selftest;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.census.fit.LeastSquares;
import io.ttcensus.census.fit.Point;
import io.ttcensus.census.fit.Verdict;
import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.DeviceKey;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.Limits;
import io.ttcensus.census.model.Recorder;
import io.ttcensus.census.model.Steps;
import io.ttcensus.census.model.time.Elapsed;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class SelftestTest {
    @Test
    void itPassesOnThisHostAndGivesEachKernelsFigures() {
        JsonNode result = Cli.parse(Cli.run("selftest", "--min-time", "2ms", "--format", "json")
                .succeeded()
                .out());

        assertThat(result.path("checks").valueStream())
                .hasSize(4)
                .allMatch(check -> check.path("failures").isEmpty());
        assertThat(result.path("kernels").valueStream())
                .hasSize(5)
                .allMatch(kernel -> kernel.path("mflops").asDouble() > 0
                        && kernel.path("widths").asInt() == 4);
        assertThat(result.path("bracketSeconds").asDouble()).isPositive();
    }

    @ParameterizedTest
    @EnumSource(Kernel.class)
    void eachKernelsCheckCatchesOneWrongValue(Kernel kernel) {
        Problem problem = kernel.at(kernel.widths.getFirst());
        problem.reset();
        problem.solve();
        assertThat(problem.isRight()).isTrue();

        problem.result[problem.result.length / 2] += 0.25;
        assertThat(problem.isRight()).isFalse();
    }

    @Test
    void luSpansWidthsOverWhichItsWorkAloneEarnsAPoorVerdict() {
        List<Point> work = Kernel.LU.widths.stream()
                .map(tiles -> new Point(tiles, 1, Elapsed.ofNanos((long) Kernel.LU.at(tiles).flops)))
                .toList();

        assertThat(LeastSquares.fit(work).verdict()).isEqualTo(Verdict.POOR);
    }

    @ParameterizedTest
    @CsvSource({
        "true, 1, 1000, same, true",
        "false, 1, 1000, same, false",
        "true, 2, 500, same, false",
        "true, 1, 1200, same, false",
        "true, 1, 800, same, false",
        "true, 1, 1000, other, false"
    })
    void eachCheckCanFail(boolean right, int ops, long nanosEach, String digestWhenOff, boolean passes) {
        Recorder recorder = new Recorder(Limits.DEFAULT);
        IntStream.range(0, ops)
                .forEach(_ -> recorder.record(DeviceKey.unbatched(new Key("lu", "solve", 1), 0), nanosEach / 1e9));
        Findings findings = new Findings(
                List.of(new Trial(Kernel.LU, 1, 1, 1, 990, 1010, right, "same")),
                List.of(new Trial(Kernel.LU, 1, 1, 1, 990, 1010, true, digestWhenOff)),
                recorder.workload("w", Clock.HOST, Steps.NONE),
                0);

        assertThat(findings.passed()).isEqualTo(passes);
    }
}
