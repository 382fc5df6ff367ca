package io.ttcensus.agent.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorCardsTest extends OnAHost {
    private static final String CARD = "sys/class/tenstorrent/tenstorrent!0/";

    private void oneCard(String driver) throws IOException {
        write("sys/module/tenstorrent/version", driver);
        write(CARD + "device/current_link_width", "16");
        write(CARD + "device/max_link_width", "16");
    }

    @ParameterizedTest
    @CsvSource({
        "1.34, warning", "2.8.0, warning", "2.9.0-pre, warning", "what, warning",
        "2.9, ok", "2.9.0, ok", "2.10.1-pre, ok", "3.0.0, ok"
    })
    void aDriverBeforeTheResetLockIsAWarning(String version, String status) throws IOException {
        oneCard(version);
        assertFinds("driver", status, status.equals("ok") ? version : "update tt-kmd to 2.9.0");
    }

    @ParameterizedTest
    @CsvSource({
        "healthy, ok, answers",
        "in-reset, warning, during a reset",
        "all-ones, failure, power-cycle",
        "all-ones-2.8.0, failure, power-cycle"
    })
    void eachCapturedStateIsNamed(String capture, String status, String words) {
        CapturedTree.of(capture, root);
        assertThat(findings("cards"))
                .hasSize(2)
                .allSatisfy(finding -> assertThat(finding).startsWith(status).contains(words));
    }

    @Test
    void aCardsMemoryIsReadOnlyThroughASafeDriver() throws IOException {
        oneCard("2.8.0");
        write(CARD + "tt_aiclk", "4294967295");
        environment.put("TTCENSUS_OLD_DRIVER_SENSORS", "1");
        assertFinds("cards", "ok", "sensors were not read");
        oneCard("2.9.0");
        assertFinds("cards", "failure", "all ones");
    }

    @Test
    void missingFirmwareAndANarrowLinkAreWarnings() throws IOException {
        oneCard("2.10.0");
        assertFinds("cards", "warning", "firmware was down");
        write(CARD + "tt_aiclk", "800");
        write(CARD + "device/current_link_width", "4");
        assertFinds("cards", "warning", "4 of its 16");
    }

    @Test
    void aBlockedReadIsReportedAndNotWaitedFor() throws IOException {
        oneCard("2.10.0");
        Path pipe = root.resolve(CARD + "tt_aiclk");
        Command.of("mkfifo", pipe).run().succeeded();
        HostFiles host = new HostFiles(root);
        assertThat(new CardCheck(host, new DriverCheck(host), Duration.ofMillis(20)).examine(List.of()))
                .singleElement()
                .matches(finding -> finding.detail().contains("has not finished a read"));
        Files.writeString(pipe, "800");
    }

    /** The node is a pipe without a writer, so that opening it would never return. */
    @Test
    void aNodeIsJudgedByItsModeAndNeverOpened() throws IOException {
        oneCard("2.10.0");
        assertFinds("permissions", "warning", "cannot be found");
        Path node = Files.createDirectories(root.resolve("dev/tenstorrent")).resolve("0");
        Command.of("mkfifo", "-m", "600", node).run().succeeded();
        assertFinds("permissions", "warning", "udev rule");
        Files.setAttribute(node, "unix:mode", 0666);
        assertFinds("permissions", "ok", "Every user");
    }

    @ParameterizedTest
    @CsvSource({"hidepid=invisible, warning", "hidepid=2, warning", "hidepid=0, ok", "relatime, ok"})
    void hiddenProcessesAreAWarning(String option, String status) throws IOException {
        write("proc/self/mounts", "sysfs /sys sysfs rw 0 0\nproc /proc proc rw," + option + " 0 0");
        assertFinds("permissions", status, "/proc");
    }
}
