package io.ttcensus.census.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadIdTest {
    @ParameterizedTest
    @CsvSource({
        "llama, llama, DECODE, ''",
        "llama-prefill, llama, PREFILL, ''",
        "llama-other@kernel, llama, OTHER, @kernel",
        "llama-prefill@realtime@earlier, llama, PREFILL, @realtime@earlier",
        "llama-prefill-test, llama-prefill-test, DECODE, ''",
        "llama-prefill@v2, llama-prefill@v2, DECODE, ''",
        "llama-prefill-other, llama-prefill, OTHER, ''"
    })
    void aNameIsTakenApart(String name, String base, WorkloadId.Role role, String qualifier) {
        assertThat(WorkloadId.parse(name, Clock.HOST)).isEqualTo(new WorkloadId(base, role, Clock.HOST, qualifier));
    }

    @Test
    void everyNameComesBackUnchanged() {
        List<String> parts = List.of("a", "-prefill", "-other", "@host", "@earlier", "@", "-", "\n");
        Random random = new Random(20);
        for (int i = 0; i < 2000; i++) {
            String name = random.ints(random.nextInt(6), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            assertThat(WorkloadId.parse(name, Clock.KERNEL).name()).isEqualTo(name);
        }
        String longName = "@host".repeat(20_000);
        assertThat(WorkloadId.parse(longName, Clock.HOST).name()).isEqualTo(longName);
    }

    @Test
    void aPrefillOnASecondClockIsStillAPrefill() {
        Workload second = Census.of(
                        Workload.of("m-prefill", Clock.HOST, Map.of(), Steps.NONE),
                        Workload.of("m-prefill", Clock.KERNEL, Map.of(), Steps.NONE))
                .withDistinctNames()
                .workloads()
                .getLast();

        assertThat(second.name()).isEqualTo("m-prefill@kernel");
        assertThat(second.id().role()).isEqualTo(WorkloadId.Role.PREFILL);
    }
}
