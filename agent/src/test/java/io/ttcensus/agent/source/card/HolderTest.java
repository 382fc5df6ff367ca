package io.ttcensus.agent.source.card;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.CapturedTree;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HolderTest {
    private static final String POD = "0f3c1a2b-77de-4c1d-9a10-5b6e7f8091a2";
    private static final String CONTAINER = "c0ffee".repeat(10) + "abcd";

    @TempDir
    Path root;

    @Test
    void holdersAreLookedUpWhenTheyChangeAndEveryTenSeconds() throws IOException {
        Path cgroup = Files.createDirectories(root.resolve("7")).resolve("cgroup");
        HolderWatch watch = new HolderWatch(root);
        Map<Integer, List<Long>> both = new TreeMap<>(Map.of(0, List.of(7L), 1, List.of(7L)));
        assertThat(watch.of(both, 0)).map(Holder::card).containsExactly(0, 1);

        Files.writeString(cgroup, "0::/system.slice/docker-" + CONTAINER + ".scope");
        assertThat(watch.of(both, 9_000_000_000L)).map(Holder::containerId).containsExactly("", "");
        assertThat(watch.of(both, 10_000_000_000L)).map(Holder::containerId).containsExactly(CONTAINER, CONTAINER);
        assertThat(watch.of(Map.of(1, List.of(8L)), 11_000_000_000L))
                .map(Holder::containerId)
                .containsExactly("");
    }

    @ParameterizedTest
    @CsvSource({
        "0::/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-podP_D.slice/cri-containerd-ID.scope, true, true",
        "'12:pids:/kubepods/besteffort/podP-D/ID~0::/', true, true",
        "0::/../../kubepods-podP_D.slice/crio-ID.scope/container, true, true",
        "0::/system.slice/docker-ID.scope, false, true",
        "0::/user.slice/user-1000.slice/session-3.scope, false, false"
    })
    void theCgroupGivesThePodAndTheContainerWhereItShowsThem(String cgroup, boolean inPod, boolean inContainer)
            throws IOException {
        String text = cgroup.replace("ID", CONTAINER)
                .replace("P_D", POD.replace('-', '_'))
                .replace("P-D", POD)
                .replace('~', '\n');
        Files.writeString(Files.createDirectory(root.resolve("7")).resolve("cgroup"), text + "\n");

        assertThat(Holder.read(root, 0, 7))
                .isEqualTo(new Holder(0, Optional.empty(), inPod ? POD : "", inContainer ? CONTAINER : ""));
    }

    @Test
    void aCardNamesTheWorkloadOfItsHolderAndNotOneWithTheSamePidElsewhere(@TempDir Path segments) throws IOException {
        CapturedTree tree = CapturedTree.of("healthy", root);
        try (Command.Running decode = Script.PLAIN.start(segments)) {
            Script.tell(decode, "step 1\n");
            long pid = decode.process().pid();
            Files.createSymbolicLink(root.resolve("proc/" + pid), Path.of("/proc/" + pid));
            Path contained = Files.createDirectories(root.resolve("proc/1/ns")).getParent();
            Files.createSymbolicLink(contained.resolve("ns/pid"), Path.of("pid:[1]"));
            Files.writeString(contained.resolve("status"), "NSpid:\t1\t" + pid + "\n");
            Files.writeString(contained.resolve("cgroup"), "0::/kubepods/pod" + POD + "/" + CONTAINER + "\n");
            tree.write(root.resolve("proc/driver/tenstorrent/0/pids"), pid)
                    .write(root.resolve("proc/driver/tenstorrent/1/pids"), 1);

            try (Agent agent = Agents.start(segments, root)) {
                Scrape scrape = Agents.scrapeUntil(
                        agent.url(), each -> each.values("card_workload_info").size() == 2);

                assertThat(scrape.value("card_workload_info", "card=0", "workload=w"))
                        .isEqualTo(1);
                assertThat(scrape.value(
                                "card_workload_info",
                                "card=1",
                                "workload=",
                                "pod_uid=" + POD,
                                "container_id=" + CONTAINER))
                        .isEqualTo(1);
            }
        }
    }
}
