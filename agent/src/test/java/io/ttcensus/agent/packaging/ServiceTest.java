package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ServiceTest {
    @Test
    void theUnitNeitherLoadsTheDriverNorDependsOnItsBeingLoaded() throws IOException {
        assertThat(Files.readAllLines(TestData.project("packaging/systemd/ttcensus.service")))
                .filteredOn(line -> !line.startsWith("#"))
                .contains("DevicePolicy=closed", "DeviceAllow=char-* r", "ProtectKernelModules=yes")
                .noneMatch(line -> line.contains("modprobe") || line.contains("tenstorrent"));
    }
}
