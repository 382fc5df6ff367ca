package io.ttcensus.bindings.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.ttcensus.census.model.Clock;
import io.ttcensus.census.model.Loss;
import io.ttcensus.census.model.StepCounter;
import io.ttcensus.census.model.Variant;
import io.ttcensus.census.model.time.Scale;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutTest {
    private static final Map<String, String> STRUCTS = Map.ofEntries(
            entry("HEADER", "header"),
            entry("RECORD", "record"),
            entry("TEXT", "text_record"),
            entry("WORKLOAD", "workload_record"),
            entry("KEY", "key_record"),
            entry("BLOCK", "counter_block"),
            entry("VARIANT", "variant_record"),
            entry("COUNTS", "counts_record"),
            entry("SUCCESSIONS", "successions_record"),
            entry("SUCCESSION", "succession"),
            entry("BRACKETS", "brackets_record"),
            entry("BRACKET", "bracket"),
            entry("EVENTS", "events_record"),
            entry("EVENT", "event"),
            entry("UNTIMED", "untimed_record"),
            entry("PERIODS", "periods_record"),
            entry("PERIOD", "period"),
            entry("LOAD", "load_record"),
            entry("REQUESTS", "requests_record"),
            entry("FACT", "fact_record"),
            entry("GAP", "gap"),
            entry("CHIP", "chip_steps_record"),
            entry("SLOT", "slot"),
            entry("TIMING", "step_record"),
            entry("POINT", "sample_point"),
            entry("LOG", "log_record"),
            entry("GROWTH", "growth_record"));

    private static final Map<String, String> SPELLED_OUT = Map.of(
            "MAGIC",
            "SEGMENT_MAGIC",
            "VERSION",
            "SEGMENT_VERSION",
            "HEADER_BYTES",
            "HEADER_BYTES",
            "RECORD_ALIGNMENT",
            "RECORD_ALIGNMENT",
            "OWNER",
            "offsetof(struct counter_block, workload)",
            "FIELDS",
            "sizeof(struct record)",
            "GROWTH_SAMPLES",
            "GROWTH_SAMPLES",
            "GAP_SLOTS",
            "GAP_SLOTS",
            "OP_WORDS",
            "sizeof(struct step_op) / sizeof(word)");

    @Test
    void everyJavaConstantEqualsTheCCompilersValue(@TempDir Path folder) throws Exception {
        Map<String, Object> java = new LinkedHashMap<>();
        for (Field field : SegmentLayout.class.getDeclaredFields()) {
            field.setAccessible(true);
            if (field.getType().isPrimitive() && !field.getName().startsWith("V1_")) {
                java.put(inC(field.getName()), field.get(null));
            }
        }
        SegmentLayout.LOSSES.forEach(loss -> java.put("LOSS_" + loss, SegmentLayout.LOSSES.indexOf(loss)));
        SegmentLayout.CLOCKS.forEach(clock -> java.put("CLOCK_KIND_" + clock, SegmentLayout.CLOCKS.indexOf(clock)));
        for (StepCounter counter : StepCounter.values()) {
            java.put("STEP_" + counter, counter.ordinal());
        }
        SegmentLayout.PHASES.forEach(phase -> java.put("PHASE_" + phase, SegmentLayout.PHASES.indexOf(phase)));
        java.put("STEP_COUNTERS", StepCounter.values().length);
        for (int bytes = 128; bytes <= 512; bytes += 64) {
            java.put("block_bytes(" + SegmentLayout.copyWords(bytes) + ")", bytes);
            java.put("copy_words(" + (SegmentLayout.copyWords(bytes) - 1) + ")", SegmentLayout.copyWords(bytes));
        }
        java.put(
                "offsetof(struct log_record, slots)",
                SegmentLayout.logOf(SegmentLayout.KIND_LOG).slotsAt());
        java.put("LOSSES", Loss.values().length);
        java.put("CLOCK_KINDS", Clock.values().length);
        java.put("MAX_SPECS", Variant.MAX_SPECS);
        java.put("MAX_SPEC_BYTES", Variant.MAX_SPEC_BYTES);
        java.put("+DURATION_BUCKETS", Scale.DESCRIPTORS.buckets());
        java.put("+STEP_BUCKETS", Scale.STEPS.buckets());
        java.put("sizeof(ttc_span)", 4 * Long.BYTES);
        java.put("sizeof(struct header) <= HEADER_BYTES", 1);

        StringBuilder source = new StringBuilder(
                "#include \"segment/layout.h\"\n#include \"ttcensus.h\"\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n");
        java.keySet().forEach(value -> source.append("printf(\"%s=%%lld\\n\", (long long)(%1$s));\n".formatted(value)));
        Path program = Script.compile(Files.writeString(folder.resolve("layout.c"), source + "}\n"));

        assertThat(Command.of(program).run().succeeded().out().lines())
                .hasSizeGreaterThan(100)
                .containsExactlyElementsOf(
                        java.entrySet().stream().map(Object::toString).toList());
    }

    private static String inC(String constant) {
        String[] parts = constant.split("_", 2);
        if (SPELLED_OUT.containsKey(constant) || parts.length == 1 || !STRUCTS.containsKey(parts[0])) {
            return SPELLED_OUT.getOrDefault(constant, constant);
        }
        if (parts[1].equals("BYTES") && !List.of("RECORD", "TEXT").contains(parts[0])) {
            return "sizeof(struct " + STRUCTS.get(parts[0]) + ")";
        }
        return "offsetof(struct " + STRUCTS.get(parts[0]) + ", " + parts[1].toLowerCase(Locale.ROOT) + ")";
    }
}
