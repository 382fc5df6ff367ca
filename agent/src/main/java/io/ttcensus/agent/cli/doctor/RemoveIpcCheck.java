package io.ttcensus.agent.cli.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether systemd-logind removes a user's files from /dev/shm at their last logout. */
final class RemoveIpcCheck {
    /** Of files with one name, that in the earliest folder hides the others. */
    private static final List<String> FOLDERS =
            List.of("etc/systemd/", "run/systemd/", "usr/local/lib/systemd/", "usr/lib/systemd/");

    private static final Pattern SETTING =
            Pattern.compile("RemoveIPC\\s*=\\s*(?i:(1|yes|y|true|t|on)|0|no|n|false|f|off)");

    private RemoveIpcCheck() {}

    /** {@code inImage} is whether the environment says that this is a container, as ttcensus's own image does. */
    static Finding examine(HostFiles host, Path segments, boolean inImage) {
        // A container can have the host's /dev/shm mounted anywhere.
        boolean inContainer = inImage || host.has(".dockerenv") || host.has("run/.containerenv");
        Path folder = segments.toAbsolutePath().normalize();
        if (!inContainer
                && !folder.startsWith("/dev/shm")
                && !folder.startsWith(host.path("dev/shm").toAbsolutePath().normalize())) {
            return Finding.ok("The segments are outside /dev/shm, so RemoveIPC does not affect them");
        }
        if (!host.has("run/systemd/system")) {
            return inContainer
                    ? Finding.warning(
                            "This container cannot see whether RemoveIPC is on, which it is by default on a host with systemd",
                            "set RemoveIPC=no in the host's logind.conf. To check it, mount the host's / and name that with --root")
                    : Finding.ok("No running systemd is seen under " + host.root());
        }
        boolean removes = true;
        String source = "by default";
        for (String file : filesInOrder(host)) {
            String section = "";
            for (String line : host.lines(file)) {
                section = line.startsWith("[") ? line : section;
                Matcher setting = SETTING.matcher(line);
                if (section.equals("[Login]") && setting.matches()) {
                    removes = setting.group(1) != null;
                    source = "in " + host.path(file);
                }
            }
        }
        return removes
                ? Finding.warning(
                        "RemoveIPC is on " + source + ": a user's last logout removes their segments, and ended"
                                + " programs that no agent has read by then are lost. System users are exempt",
                        "set RemoveIPC=no in logind.conf, or run \"loginctl enable-linger USER\" for each user who runs a decode")
                : Finding.ok("RemoveIPC is off " + source);
    }

    /** The main file, and then the drop-ins by name. The last setting wins. */
    private static List<String> filesInOrder(HostFiles host) {
        List<String> files = new ArrayList<>();
        FOLDERS.stream()
                .map(folder -> folder + "logind.conf")
                .filter(host::has)
                .findFirst()
                .ifPresent(files::add);
        Map<String, String> dropIns = new TreeMap<>();
        for (String folder : FOLDERS) {
            host.names(folder + "logind.conf.d").stream()
                    .filter(name -> name.endsWith(".conf"))
                    .forEach(name -> dropIns.putIfAbsent(name, folder + "logind.conf.d/" + name));
        }
        files.addAll(dropIns.values());
        return files;
    }
}
