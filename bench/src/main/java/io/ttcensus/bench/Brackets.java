package io.ttcensus.bench;

import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ttcensus.probe.Descriptor;
import io.ttcensus.probe.Probe;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** An operation is {@code count} empty brackets, so that the caller can subtract fixed costs. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
public class Brackets {
    private final Descriptor descriptor = Probe.descriptor(0, "eltwise", "add", 128);
    private final Timer timer = Timer.builder("descriptor")
            .tag("family", "eltwise")
            .publishPercentileHistogram()
            .register(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
    private long probed;
    private long timed;

    @Param({"10", "1010"})
    public int count;

    @Benchmark
    public void probe() {
        for (int i = 0; i < count; i++) {
            descriptor.begin().close();
        }
        probed += count;
    }

    @Benchmark
    public void micrometer() {
        for (int i = 0; i < count; i++) {
            long startNanos = System.nanoTime();
            timer.record(System.nanoTime() - startNanos, TimeUnit.NANOSECONDS);
        }
        timed += count;
    }

    /** The probe's count is in its segment, where the caller checks it. */
    @TearDown
    public void check() {
        if (timer.count() != timed) {
            throw new IllegalStateException("the timer counted " + timer.count() + " of " + timed);
        }
        System.out.println("probed " + probed);
    }
}
