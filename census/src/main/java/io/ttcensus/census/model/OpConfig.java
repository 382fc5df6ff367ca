package io.ttcensus.census.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An op's settings under ttnn's own names: the fields of its program config, and the attributes that decide its work. A flag
 * is 0 or 1, a grid is {@code 8x4}, and a setting that is not set is left out.
 */
public record OpConfig(Map<String, String> values) {
    public static final OpConfig NONE = new OpConfig(Map.of());
    /** Its value is the config's class, or {@link #DEFAULT} where ttnn chose and did not say what. */
    public static final String PROGRAM_CONFIG = "program_config";

    public static final String DEFAULT = "default";
    public static final String GRID = "compute_with_storage_grid_size";
    public static final String BLOCK_WIDTH = "in0_block_w";
    public static final String WORKERS = "num_workers_per_dram_bank";

    private static final int MAX_SETTINGS = 40;
    private static final Pattern WORD = Pattern.compile("[\\w.]{1,64}");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern PREFIX = Pattern.compile("^MatmulMultiCoreReuse(?=Multi)|^Matmul");
    private static final Pattern SUFFIX = Pattern.compile("(?<=.)ProgramConfig$");

    /** Only plain words are kept, so a value is safe in a spec and in code. */
    public OpConfig {
        Map<String, String> kept = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (kept.size() < MAX_SETTINGS
                    && WORD.matcher(name).matches()
                    && WORD.matcher(value).matches()) {
                kept.put(name, value);
            }
        });
        values = kept.isEmpty() ? Map.of() : Collections.unmodifiableMap(kept);
    }

    /** Empty where it is not set. */
    public String text(String name) {
        return values.getOrDefault(name, "");
    }

    public OptionalLong number(String name) {
        return NUMBER.matcher(text(name)).matches()
                ? OptionalLong.of(Long.parseLong(text(name)))
                : OptionalLong.empty();
    }

    /** A count of tiles or cores. Zero and absurd values count as not set. */
    public OptionalInt size(String name) {
        long size = number(name).orElse(0);
        return size > 0 && size < 1 << 24 ? OptionalInt.of((int) size) : OptionalInt.empty();
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public boolean isOn(String name) {
        return has(name) && !text(name).equals("0");
    }

    /** With numbers as numbers. */
    public Map<String, Object> typed() {
        Map<String, Object> typed = new LinkedHashMap<>();
        values.forEach((name, value) ->
                typed.put(name, number(name).isPresent() ? number(name).getAsLong() : value));
        return typed;
    }

    /** "MatmulMultiCoreReuseMultiCast1DProgramConfig" becomes "MultiCast1D". Other values stay as they are. */
    public static String shortened(String value) {
        return SUFFIX.matcher(PREFIX.matcher(value).replaceFirst("")).replaceFirst("");
    }

    /** "in0_block_w 1 → 4", for each setting that both have. Against ttnn's default, each setting of the other counts. */
    public List<String> changesTo(OpConfig other) {
        boolean eitherIsDefault = text(PROGRAM_CONFIG).equals(DEFAULT)
                        != other.text(PROGRAM_CONFIG).equals(DEFAULT)
                && has(PROGRAM_CONFIG)
                && other.has(PROGRAM_CONFIG);
        return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
                .distinct()
                .filter(name -> !text(name).equals(other.text(name)))
                .filter(name -> eitherIsDefault ? !name.equals(PROGRAM_CONFIG) : has(name) && other.has(name))
                .map(name -> "%s %s → %s"
                        .formatted(
                                name,
                                shortened(values.getOrDefault(name, DEFAULT)),
                                shortened(other.values.getOrDefault(name, DEFAULT))))
                .toList();
    }
}
