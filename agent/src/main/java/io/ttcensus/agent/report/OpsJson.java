package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.Json;
import java.io.Writer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** A profile's JSON report, and after it the ops in order. */
public record OpsJson(@JsonUnwrapped ReportJson report, JacksonSerializable ops) {
    public static void write(Report report, OpLine.Pass ops, Writer out) {
        Json.write(new OpsJson(ReportJson.of(report, Timelines.NONE), new Streamed(ops)), out);
    }

    private record Streamed(OpLine.Pass ops) implements JacksonSerializable {
        @Override
        public void serialize(JsonGenerator out, SerializationContext context) {
            out.writeStartArray();
            ops.forEach(line -> context.writeValue(out, line));
            out.writeEndArray();
        }

        @Override
        public void serializeWithType(JsonGenerator out, SerializationContext context, TypeSerializer types) {
            serialize(out, context);
        }
    }
}
