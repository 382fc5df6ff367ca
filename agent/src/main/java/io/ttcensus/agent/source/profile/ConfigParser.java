package io.ttcensus.agent.source.profile;

import io.ttcensus.census.limits.OpKind;
import io.ttcensus.census.model.OpConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an op's settings from its ATTRIBUTES, which read {@code {'name': 'value'; 'config': 'Class(field=value;…)'}}. */
final class ConfigParser {
    private static final int MAX_CACHED = 512;
    private static final int MAX_CHARS = 1 << 14;
    private static final String UNSET = "std::nullopt";
    private static final Pattern SETTING = Pattern.compile(
            "program_config|config|compute_kernel_config|global_cb|transpose_b|untilize_out|is_causal|use_multicore|sliding_window_size|chunk_start_idx|declared_\\w+|enable_(act|weights)_double_buffer");
    private static final Pattern KERNEL_FIELD =
            Pattern.compile("fp32_dest_acc_en|packer_l1_acc|math_approx_mode|dst_full_sync_en");
    private static final Pattern STRUCT = Pattern.compile("(?:\\w++::)*+(\\w++)\\((.*)\\)", Pattern.DOTALL);
    private static final Pattern GRID = Pattern.compile("\\(x=(\\d+)[;,]\\s*y=(\\d+)\\)|(\\d+)-(\\d+)");
    private static final Pattern ACTIVATION = Pattern.compile("UnaryOpType::(\\w+)(?:[;,]\\s*params?=\\{([\\d.]+)})?");

    private final Matcher setting = SETTING.matcher("");

    /** By the names and values of the settings, since other attributes may differ on every line. */
    private final Map<List<String>, OpConfig> cache = new HashMap<>();

    OpConfig parse(String family, String attributes) {
        // Attributes are most of a profile's text, so those of other ops are searched only once.
        boolean mayHaveAny = OpKind.of(family).multiplies()
                || OpNames.isCustom(family)
                || family.contains("ilize")
                || attributes.contains("program_config'");
        if (!mayHaveAny || attributes.length() > MAX_CHARS) {
            return OpConfig.NONE;
        }
        if (cache.size() > MAX_CACHED) {
            cache.clear();
        }
        return cache.computeIfAbsent(settingsIn(attributes), ConfigParser::read);
    }

    /** Each name is followed by its value. */
    private List<String> settingsIn(String attributes) {
        List<String> settings = new ArrayList<>();
        // Every other part was in quotes, and a name is one that a colon follows.
        String[] parts = attributes.split("'", -1);
        for (int i = 1; i + 3 < parts.length; i += 2) {
            if (parts[i + 1].contains(":") && setting.reset(parts[i]).matches()) {
                settings.add(parts[i]);
                settings.add(parts[i + 2].strip());
            }
        }
        return settings;
    }

    private static OpConfig read(List<String> settings) {
        Map<String, String> program = new LinkedHashMap<>();
        Map<String, String> others = new LinkedHashMap<>();
        for (int i = 0; i < settings.size(); i += 2) {
            String name = settings.get(i);
            String value = settings.get(i + 1);
            if (name.equals(OpConfig.PROGRAM_CONFIG) || name.equals("config")) {
                Matcher struct = STRUCT.matcher(value);
                if (struct.matches()) {
                    program.put(OpConfig.PROGRAM_CONFIG, struct.group(1));
                    program.putAll(fields(struct.group(2)));
                } else if (value.equals(UNSET)) {
                    program.putIfAbsent(OpConfig.PROGRAM_CONFIG, OpConfig.DEFAULT);
                }
            } else if (name.equals("compute_kernel_config")) {
                fields(value.replaceAll("^[^(]*\\(|\\)$", "")).forEach((field, text) -> {
                    if (KERNEL_FIELD.matcher(field).matches()) {
                        others.put(field, text);
                    }
                });
            } else if (name.equals("global_cb") && !value.equals(UNSET)) {
                others.put(name, "1");
            } else {
                word(value).ifPresent(text -> others.put(name, text));
            }
        }
        others.forEach(program::putIfAbsent);
        return new OpConfig(program);
    }

    /** Splits at the separators that are in no brackets. */
    private static Map<String, String> fields(String list) {
        Map<String, String> fields = new LinkedHashMap<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char next = i < list.length() ? list.charAt(i) : ';';
            depth += "({[<".indexOf(next) >= 0 ? 1 : ")}]>".indexOf(next) >= 0 ? -1 : 0;
            if (depth == 0 && (next == ';' || next == ',')) {
                String[] field = list.substring(start, i).split("=", 2);
                if (field.length == 2) {
                    word(field[1].strip()).ifPresent(text -> fields.put(field[0].strip(), text));
                }
                start = i + 1;
            }
        }
        return fields;
    }

    /** Empty for a setting that is not set. One that is set to something intricate reads "other". */
    private static Optional<String> word(String value) {
        Matcher grid = GRID.matcher(value);
        Matcher activation = ACTIVATION.matcher(value);
        if (value.equals(UNSET) || value.equals("{}")) {
            return Optional.empty();
        }
        if (grid.matches()) {
            return Optional.of(
                    grid.group(1) != null ? grid.group(1) + "x" + grid.group(2) : grid.group(3) + "x" + grid.group(4));
        }
        if (activation.find()) {
            return Optional.of(activation.group(1) + (activation.group(2) == null ? "" : "_" + activation.group(2)));
        }
        return Optional.of(
                switch (value.toLowerCase(Locale.ROOT)) {
                    case "true" -> "1";
                    case "false" -> "0";
                    default -> value.matches("(\\w+::)?[\\w.]{1,64}") ? value.replaceFirst(".*::", "") : "other";
                });
    }
}
