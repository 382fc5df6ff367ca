package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.ttcensus.agent.io.Json;
import io.ttcensus.agent.io.StreamedArray;
import java.io.IOException;
import java.io.Writer;

/** A profile's JSON report, and after it the ops in order. */
public record OpsJson(@JsonUnwrapped ReportJson report, StreamedArray<OpLine> ops) {
    public static void write(Report report, OpLine.Pass ops, Writer out) throws IOException {
        Json.write(new OpsJson(ReportJson.of(report, Timelines.NONE), new StreamedArray<>(ops::forEach)), true, out);
    }
}
