package io.ttcensus.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ProcessSeriesTest {
    @Test
    void theyAgreeWithWhatTheKernelSaysOfThisProcess() {
        double before =
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
        Map<String, Double> sums = new ProcessSeries()
                .read().stream().collect(Collectors.toMap(each -> each.metric().name(), Series::value, Double::sum));
        ProcessHandle.Info after = ProcessHandle.current().info();

        assertThat(sums.get("process_cpu_seconds_total"))
                .isBetween(before - 0.1, after.totalCpuDuration().orElseThrow().toMillis() / 1e3 + 0.1);
        assertThat(sums.get("process_start_time_seconds"))
                .isCloseTo(after.startInstant().orElseThrow().getEpochSecond(), within(60.0));
        assertThat(sums.get("jvm_memory_used_bytes")).isBetween(1e6, sums.get("jvm_memory_max_bytes"));
        assertThat(sums.get("process_resident_memory_bytes")).isBetween(2e7, 2e10);
    }
}
