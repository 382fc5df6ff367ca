package io.ttcensus.agent.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Cli;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A report in the Trace Event format, held to what that format asks of complete and metadata events. */
record Trace(List<Slice> slices) {
    record Slice(String track, String name, String category, long startNanos, long nanos, JsonNode args) {
        long endNanos() {
            return startNanos + nanos;
        }
    }

    static Trace of(Object source) {
        JsonNode events = Cli.parse(Cli.run("report", source, "--format", "trace")
                        .succeeded()
                        .out())
                .required("traceEvents");
        Map<String, String> names = new HashMap<>();
        Map<String, Deque<Slice>> open = new HashMap<>();
        List<Slice> slices = new ArrayList<>();
        for (JsonNode event : events) {
            String process = String.valueOf(event.required("pid").intValue());
            String thread = process + "/" + event.required("tid").intValue();
            String name = event.required("name").stringValue();
            if (event.required("ph").stringValue().equals("M")) {
                assertThat(name).isIn("process_name", "thread_name");
                names.put(
                        name.equals("thread_name") ? thread : process,
                        event.at("/args/name").stringValue());
            } else {
                assertThat(event.required("ph").stringValue()).isEqualTo("X");
                assertThat(names).containsKeys(process, thread);
                Slice slice = new Slice(
                        names.get(thread),
                        name,
                        event.required("cat").stringValue(),
                        nanos(event.required("ts")),
                        nanos(event.required("dur")),
                        event.required("args"));
                nest(open.computeIfAbsent(thread, _ -> new ArrayDeque<>()), slice);
                slices.add(slice);
            }
        }
        return new Trace(slices);
    }

    private static long nanos(JsonNode micros) {
        assertThat(micros.doubleValue()).isNotNegative();
        return Math.round(micros.doubleValue() * 1e3);
    }

    /** A viewer drops a slice that begins inside another of its thread and ends outside it. */
    private static void nest(Deque<Slice> open, Slice slice) {
        while (!open.isEmpty() && open.peek().endNanos() <= slice.startNanos) {
            open.pop();
        }
        if (!open.isEmpty()) {
            assertThat(slice.startNanos).isGreaterThanOrEqualTo(open.peek().startNanos);
            assertThat(slice.endNanos()).isLessThanOrEqualTo(open.peek().endNanos());
        }
        open.push(slice);
    }
}
