package io.ttcensus.agent.rig;

import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.report.Timelines;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** A report's JSON as text. */
public final class SavedJson {
    private SavedJson() {}

    public static String of(Report report, boolean indented) {
        StringWriter out = new StringWriter();
        try {
            ReportJson.write(report, Timelines.ALL, indented, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString();
    }
}
