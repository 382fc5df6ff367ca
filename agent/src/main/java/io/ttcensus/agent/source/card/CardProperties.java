package io.ttcensus.agent.source.card;

import io.ttcensus.agent.io.OptionalFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What seldom changes about a card: what it is, and which files it has. A text that is not known is empty. */
public record CardProperties(
        String architecture,
        String boardType,
        String serial,
        String asicId,
        Map<String, String> firmware,
        OptionalDouble transfersPerSecond,
        Map<Sensor, Path> sensors,
        List<Path> counters) {

    private static final String BLACKHOLE = "blackhole";
    private static final String BUNDLE = "bundle";
    private static final Map<String, String> ARCHITECTURES =
            Map.of("0xb140", BLACKHOLE, "0x401e", "wormhole", "0xfaca", "grayskull");
    private static final Map<String, String> FIRMWARE_FILES = Map.ofEntries(
            Map.entry(BUNDLE, "tt_fw_bundle_ver"),
            Map.entry("m3app", "tt_m3app_fw_ver"),
            Map.entry("m3bl", "tt_m3bl_fw_ver"),
            Map.entry("arc", "tt_arc_fw_ver"),
            Map.entry("eth", "tt_eth_fw_ver"),
            Map.entry("ttflash", "tt_ttflash_ver"));
    private static final List<String> ALL_ONES =
            List.of("unknown", "FFFFFFFFFFFFFFFF", "255.255.255.255", "255.15.4095");
    private static final Pattern LINK_SPEED = Pattern.compile("(\\d+(?:\\.\\d+)?) GT/s");

    /** Only what the kernel knows without reading the card's memory. */
    static CardProperties fromKernel(BoundCard card) {
        return new CardProperties(architecture(card), "", "", "", Map.of(), linkSpeed(card), Map.of(), List.of());
    }

    static CardProperties fromCard(BoundCard card) {
        Path folder = card.folder();
        Map<String, String> firmware = new TreeMap<>();
        FIRMWARE_FILES.forEach(
                (component, file) -> known(folder.resolve(file)).ifPresent(text -> firmware.put(component, text)));
        Path counters = folder.resolve("pcie_perf_counters");
        return new CardProperties(
                architecture(card),
                known(folder.resolve("tt_card_type")).orElse(""),
                known(folder.resolve("tt_serial")).orElse(""),
                known(folder.resolve("tt_asic_id")).orElse(""),
                firmware,
                linkSpeed(card),
                sensors(card),
                Files.isDirectory(counters) ? PcieTraffic.files(counters) : List.of());
    }

    boolean isBlackhole() {
        return architecture.equals(BLACKHOLE);
    }

    public String firmwareBundle() {
        return firmware.getOrDefault(BUNDLE, "");
    }

    private static Optional<String> known(Path file) {
        return Files.exists(file)
                ? Attribute.text(file).filter(text -> !text.isEmpty() && !ALL_ONES.contains(text))
                : Optional.empty();
    }

    private static String architecture(BoundCard card) {
        return ARCHITECTURES.getOrDefault(
                Attribute.text(card.device().resolve("device")).orElse(""), "");
    }

    private static OptionalDouble linkSpeed(BoundCard card) {
        return Attribute.text(card.device().resolve("current_link_speed"))
                .map(LINK_SPEED::matcher)
                .filter(Matcher::lookingAt)
                .stream()
                .mapToDouble(speed -> Double.parseDouble(speed.group(1)) * 1e9)
                .findFirst();
    }

    private static Map<Sensor, Path> sensors(BoundCard card) {
        // A card can have none, or two.
        List<Path> hwmon = OptionalFiles.list(card.device().resolve("hwmon"));
        Map<Sensor, Path> files = new EnumMap<>(Sensor.class);
        for (Sensor sensor : Sensor.values()) {
            for (Path folder : sensor.inHwmon() ? hwmon : List.of(card.folder())) {
                Path file = folder.resolve(sensor.file());
                if (Files.exists(file)) {
                    files.putIfAbsent(sensor, file);
                }
            }
        }
        return files;
    }
}
