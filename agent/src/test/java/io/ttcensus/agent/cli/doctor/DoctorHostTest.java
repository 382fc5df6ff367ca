package io.ttcensus.agent.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorHostTest extends OnAHost {
    @Test
    void aHostWithoutCardsPassesAndIsLeftUnchanged() {
        assertThat(Cli.runIn(environment, false, "doctor").succeeded().out())
                .contains("- driver: warning.", "- cards: warning.", "Remedy: ", "- port: ok.", "0 failures, ");
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void aRootThatIsNoFolderIsRefused() {
        Cli.assertRefused(Cli.runIn(environment, false, "doctor", "--root", root.resolve("none")), "--root");
    }

    @ParameterizedTest
    @CsvSource({"1777, ok, mode 1777", "755, warning, not every user", "777, warning, remove another's"})
    void theSegmentFolderIsForEveryone(String mode, String status, String words) throws IOException {
        Files.setAttribute(Files.createDirectories(segments), "unix:mode", Integer.parseInt(mode, 8));
        assertFinds("segments", status, words);
    }

    @Test
    void aFolderThatCannotBeMadeIsAFailure() throws IOException {
        environment.put("TTCENSUS_STATE_DIR", root.resolve("dev/shm/state").toString());
        assertFinds("segments", "ok", "will be made");
        assertFinds("state", "ok", "will be made");
        write("dev/shm", "a file");
        assertFinds("segments", "failure", "dev/shm is not a folder", "--dir");
        assertFinds("state", "failure", "--state-dir");
    }

    @Test
    void aFolderThatNobodyMayWriteToIsAFailure() {
        // Unlike a folder's mode, this stops root too.
        environment.put("TTCENSUS_DIR", "/proc/self/ttcensus");
        assertFinds("segments", "failure", "cannot write");
        assertFinds("space", "failure", "0 KiB free");
    }

    @Test
    void theStateMustHaveItsOwnFolder() {
        environment.put("TTCENSUS_STATE_DIR", segments.toString());
        assertFinds("state", "failure", "same folder");
    }

    @ParameterizedTest
    @CsvSource({
        "tmpfs, 65536, 65536, OK, 64 MiB free",
        "tmpfs, 0, 0, OK, no size limit",
        "tmpfs, 65536, 40959, WARNING, no step records",
        "tmpfs, 65536, 60, FAILURE, 60 KiB free",
        "ext4, 65536, 65536, WARNING, not in memory"
    })
    void segmentsNeedSpaceInMemory(String type, long totalKib, long freeKib, Finding.Status status, String words) {
        Finding finding = SpaceCheck.judge(type, totalKib << 10, freeKib << 10);
        assertThat(finding.status()).isEqualTo(status);
        assertThat(finding.detail()).contains(words);
    }

    @Test
    void removeIpcIsReadAsLogindReadsIt() throws IOException {
        assertFinds("remove-ipc", "ok", "No running systemd");
        Files.createDirectories(root.resolve("run/systemd/system"));
        write("etc/systemd/logind.conf", "[Login]\n#RemoveIPC=no\n[Other]\nRemoveIPC=no");
        assertFinds("remove-ipc", "warning", "on by default", "enable-linger");
        write("etc/systemd/logind.conf", "[Login]\nRemoveIPC = No");
        assertFinds("remove-ipc", "ok", "off in");
        write("usr/lib/systemd/logind.conf.d/50-ipc.conf", "[Login]\nRemoveIPC=yes");
        write("etc/systemd/logind.conf.d/10-early.conf", "[Login]\nRemoveIPC=no");
        assertFinds("remove-ipc", "warning", "50-ipc.conf");
        write("etc/systemd/logind.conf.d/50-ipc.conf", "");
        assertFinds("remove-ipc", "ok", "10-early.conf");
        environment.put("TTCENSUS_DIR", root.resolve("run/segments").toString());
        assertFinds("remove-ipc", "ok", "outside /dev/shm");
    }

    @Test
    void aContainerGivesNoAllClearOnRemoveIpcUnlessItSeesTheHost() throws IOException {
        environment.put("container", "oci");
        environment.put("TTCENSUS_DIR", root.resolve("host/shm/ttcensus").toString());
        assertFinds("remove-ipc", "warning", "cannot see", "--root");
        Files.createDirectories(root.resolve("run/systemd/system"));
        assertFinds("remove-ipc", "warning", "on by default");
        write("etc/systemd/logind.conf", "[Login]\nRemoveIPC=no");
        assertFinds("remove-ipc", "ok", "off in");
    }

    @Test
    void uprobesNeedTheKernelAndACapabilityOnTheHost() throws IOException {
        assertFinds("uprobes", "warning", "CONFIG_UPROBE_EVENTS");
        write("sys/bus/event_source/devices/uprobe/type", "8");
        write("proc/self/uid_map", "         0          0 4294967295");
        write("proc/self/status", "CapPrm:\t000001ffffffffff\nCapEff:\t00000000a80425fb");
        assertFinds("uprobes", "warning", "neither");
        write("proc/self/status", "CapEff:\t0000004000000000");
        assertFinds("uprobes", "warning", "has CAP_PERFMON");
        write("proc/self/status", "CapEff:\t0000000000200000");
        assertFinds("uprobes", "ok", "CAP_SYS_ADMIN");
        write("proc/self/uid_map", "         0       1000          1");
        assertFinds("uprobes", "warning", "user namespace");
    }

    @ParameterizedTest
    @CsvSource({
        "tsc, tsc hpet, ok, is tsc",
        "kvm-clock, kvm-clock, ok, is kvm-clock",
        "hpet, hpet tsc, warning, write tsc to",
        "acpi_pm, acpi_pm, warning, kernel log",
        "refined-jiffies, jiffies, failure, milliseconds",
        "'', '', warning, not known"
    })
    void aSlowClockIsAWarningAndACoarseOneAFailure(String current, String available, String status, String words)
            throws IOException {
        write("sys/devices/system/clocksource/clocksource0/current_clocksource", current);
        write("sys/devices/system/clocksource/clocksource0/available_clocksource", available);
        assertFinds("clock", status, words);
    }

    @Test
    void anAgentOnThePortIsRecognised() {
        try (Agent agent = Agents.start(segments, root)) {
            environment.put("TTCENSUS_LISTEN", agent.url().substring("http://".length()));
            assertFinds("port", "ok", "An agent is serving");
        }
        assertFinds("port", "ok", "is free");
    }

    @ParameterizedTest
    @CsvSource({"200, failure", "404, failure", "302, failure", "401, warning"})
    void anotherProgramOnThePortIsAskedOnceAndNotFollowed(int answer, String status) throws IOException {
        List<String> asked = new CopyOnWriteArrayList<>();
        HttpServer other = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0, "/", exchange -> {
            asked.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        other.start();
        try {
            environment.put("TTCENSUS_LISTEN", "127.0.0.1:" + other.getAddress().getPort());
            assertFinds("port", status, "is in use", "--listen");
            assertThat(asked).containsExactly("/metrics");
        } finally {
            other.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', '', ok, Nothing is batched",
        "65, '', warning, counts as 1",
        "4x, '', warning, counts as 1",
        "64, '', warning, every family is batched 64 deep",
        "4, ',', warning, only commas or spaces",
        "4, ' ', warning, only commas or spaces",
        "4, 'gdn, eltwise', warning, has a space",
        "4, 'gdn,eltwise', ok, no segment to check"
    })
    void theEnvironmentsBatchSettingsAreChecked(String depth, String families, String status, String words) {
        environment.put("PN_TT_ONCARD_BATCH", depth);
        environment.put("PN_TT_ONCARD_BATCH_FAMILY", families);
        assertFinds("batch-filter", status, words);
    }

    @Test
    void aWorkloadsInvalidDepthIsFound() {
        Script.PLAIN.run(segments, "key 0 eltwise add 4\nrecord 0.001 1\n", "PN_TT_ONCARD_BATCH=128");
        assertFinds("batch-filter", "warning", "workload \"w\"", "\"128\", which counts as 1");
    }

    @Test
    void batchFiltersAreHeldAgainstTheFamiliesThatRan() throws IOException {
        Script.PLAIN.run(
                segments,
                "key 0 eltwise add 4\nrecord 0.001 1\n",
                "PN_TT_ONCARD_BATCH=4",
                "PN_TT_ONCARD_BATCH_FAMILY=Eltwise");
        Files.writeString(segments.resolve("foreign"), "no segment");
        assertFinds("batch-filter", "warning", "workload \"w\"", "capitals matter");
        environment.put("PN_TT_ONCARD_BATCH_FAMILY", "elt");
        assertThat(findings("batch-filter")).hasSize(2).first().asString().contains("environment", "names match whole");
    }
}
