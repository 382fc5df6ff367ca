package io.ttcensus.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The files of a made-up Wormhole Galaxy. As on a real one, no chip's place on the bus is the number of its node. */
public record GalaxyTree(Path root) {
    public static GalaxyTree of(Path root) throws IOException {
        GalaxyTree tree = new GalaxyTree(root);
        fill(root.resolve("sys/module/tenstorrent"), Map.of("version", "2.10.0"));
        Files.createDirectories(root.resolve("sys/class/tenstorrent"));
        Files.createDirectories(root.resolve("sys/bus/pci/devices"));
        for (int place = 0; place < 32; place++) {
            Path device = tree.device(place);
            Path card = device.resolve("tenstorrent/tenstorrent!" + node(place));
            fill(device, Map.of("vendor", "0x1e52", "device", "0x401e", "current_link_width", "8"));
            fill(card, Map.of("tt_card_type", "galaxy-wormhole", "dev", "246:" + node(place)));
            tree.setReadings(place, 1000, 50);
            fill(root.resolve("dev/tenstorrent"), Map.of(Integer.toString(node(place)), ""));
            Files.createSymbolicLink(card.resolve("device"), device);
            Files.createSymbolicLink(root.resolve("sys/class/tenstorrent").resolve(card.getFileName()), card);
            Files.createSymbolicLink(root.resolve("sys/bus/pci/devices").resolve(address(place)), device);
        }
        Files.createDirectories(root.resolve("proc"));
        Files.createSymbolicLink(root.resolve("proc/self"), Path.of("/proc/self"));
        return tree;
    }

    public static int node(int place) {
        return List.of(16, 24, 8, 0).get(place / 8) + place % 8;
    }

    public static String address(int place) {
        return "0000:%02x:00.0".formatted(place / 8 * 0x40 + place % 8 + 1);
    }

    public void setReadings(int place, int megahertz, int celsius) throws IOException {
        fill(device(place).resolve("hwmon/hwmon0"), Map.of("temp1_input", celsius + "000"));
        fill(device(place).resolve("tenstorrent/tenstorrent!" + node(place)), Map.of("tt_aiclk", "" + megahertz));
    }

    /** The driver lists the process as the holder of these cards. */
    public void hold(long pid, int... places) throws IOException {
        Files.createSymbolicLink(root.resolve("proc/" + pid), Path.of("/proc/" + pid));
        for (int place : places) {
            fill(root.resolve("proc/driver/tenstorrent/" + node(place)), Map.of("pids", Long.toString(pid)));
        }
    }

    /** The root as a container sees it: all of sysfs, and the nodes of these cards alone. */
    public Path pod(String name, int... places) throws IOException {
        Path pod = root.resolve(name);
        for (int place : places) {
            fill(pod.resolve("dev/tenstorrent"), Map.of(Integer.toString(node(place)), ""));
        }
        Files.createSymbolicLink(pod.resolve("sys"), root.resolve("sys"));
        return pod;
    }

    private Path device(int place) {
        return root.resolve("sys/devices/pci0000:00").resolve(address(place));
    }

    private static void fill(Path folder, Map<String, String> files) throws IOException {
        Files.createDirectories(folder);
        CapturedTree writer = new CapturedTree(folder);
        files.forEach((name, line) -> writer.write(folder.resolve(name), line));
    }
}
