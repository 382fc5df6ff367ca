package io.ttcensus.agent.source.card;

import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.census.model.Board;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** A card's identity, and which sysfs files it has. These seldom change. A text that is not known is empty. */
public record CardProperties(
        String architecture,
        String boardType,
        String serial,
        String asicId,
        Map<String, String> firmware,
        OptionalDouble transfersPerSecond,
        Map<Sensor, Path> sensors,
        List<Path> counters) {

    private static final String BUNDLE = "bundle";
    private static final Map<String, String> FIRMWARE_FILES = Map.ofEntries(
            Map.entry(BUNDLE, "tt_fw_bundle_ver"),
            Map.entry("m3app", "tt_m3app_fw_ver"),
            Map.entry("m3bl", "tt_m3bl_fw_ver"),
            Map.entry("arc", "tt_arc_fw_ver"),
            Map.entry("eth", "tt_eth_fw_ver"),
            Map.entry("ttflash", "tt_ttflash_ver"));
    private static final List<String> ALL_ONES =
            List.of("unknown", "FFFFFFFFFFFFFFFF", "255.255.255.255", "255.15.4095");

    /** Only what the kernel knows without reading the card's memory. */
    static CardProperties fromKernel(BoundCard card) {
        return new CardProperties(
                PciCard.architectureOf(card.device()),
                "",
                "",
                "",
                Map.of(),
                PcieLink.currentSpeed(card.device()),
                Map.of(),
                List.of());
    }

    static CardProperties fromCard(BoundCard card) {
        Path folder = card.folder();
        Map<String, String> firmware = new TreeMap<>();
        FIRMWARE_FILES.forEach(
                (component, file) -> known(folder.resolve(file)).ifPresent(text -> firmware.put(component, text)));
        Path counters = folder.resolve("pcie_perf_counters");
        return new CardProperties(
                PciCard.architectureOf(card.device()),
                known(folder.resolve("tt_card_type")).orElse(""),
                known(folder.resolve("tt_serial")).orElse(""),
                known(folder.resolve("tt_asic_id")).orElse(""),
                firmware,
                PcieLink.currentSpeed(card.device()),
                sensors(card),
                Files.isDirectory(counters) ? PcieTraffic.files(counters) : List.of());
    }

    boolean isBlackhole() {
        return architecture.equals(PciCard.BLACKHOLE);
    }

    Optional<Board> board() {
        return Board.ofCard(boardType, serial).or(() -> Board.named(architecture));
    }

    public String firmwareBundle() {
        return firmware.getOrDefault(BUNDLE, "");
    }

    private static Optional<String> known(Path file) {
        return Files.exists(file)
                ? Attribute.text(file).filter(text -> !text.isEmpty() && !ALL_ONES.contains(text))
                : Optional.empty();
    }

    private static Map<Sensor, Path> sensors(BoundCard card) {
        // A card can have no hwmon folder, or two.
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
