package io.ttcensus.agent.cli.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;

/** What an agent without privilege may see. It checks file modes rather than trying access, since the doctor often runs as root. */
final class PermissionCheck {
    private PermissionCheck() {}

    static List<Finding> examine(HostFiles host, List<Integer> cards) {
        List<Finding> findings = new ArrayList<>();
        String loss = ". The agent then lacks only ttcensus_card_node_info";
        for (int card : cards) {
            Path node = host.path("dev/tenstorrent/" + card);
            try {
                if (!Files.getPosixFilePermissions(node).contains(PosixFilePermission.OTHERS_READ)) {
                    findings.add(Finding.warning(
                            "Only some users may open " + node + loss,
                            "install the driver's udev rule, or add the agent's user to a group that may read it"));
                }
            } catch (IOException e) {
                findings.add(Finding.warning(
                        node + " cannot be found" + loss, "check udev; in a container, pass /dev/tenstorrent in"));
            }
        }
        if (host.lines("proc/self/mounts").stream()
                .anyMatch(mount -> mount.matches("\\S+ /proc proc \\S*hidepid=(?!0|off).*"))) {
            findings.add(Finding.warning(
                    "/proc is mounted with hidepid, so the agent cannot name other users' processes that hold a card",
                    "add the agent's user to the group of that mount's gid= option"));
        }
        return findings.isEmpty()
                ? List.of(Finding.ok(
                        cards.isEmpty()
                                ? "There is no card node to open, and /proc hides no process"
                                : "Every user may open the card nodes, and /proc hides no process"))
                : findings;
    }
}
