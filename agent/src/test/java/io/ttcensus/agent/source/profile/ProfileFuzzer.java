package io.ttcensus.agent.source.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.TemporaryFolder;
import io.ttcensus.agent.report.Report;
import io.ttcensus.agent.report.ReportJson;
import io.ttcensus.agent.rig.Profiles;
import io.ttcensus.agent.rig.SavedJson;
import io.ttcensus.agent.source.Sources;
import io.ttcensus.agent.source.remote.AgentClient;
import io.ttcensus.agent.view.ReportFormat;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/**
 * A Jazzer target. Its input is a profile. The reader may refuse that, but whatever it accepts must come out in every
 * format, and its JSON must read back with the same counts.
 */
public final class ProfileFuzzer {
    private ProfileFuzzer() {}

    /** Writes the seed corpus into a folder. */
    public static void main(String[] arguments) throws IOException {
        Path corpus = Path.of(arguments[0]);
        String plain = Profiles.HEADER
                + Profiles.op("Matmul", 1, 1000)
                + Profiles.signpost("decode")
                + Profiles.op("Matmul", 2, 1900)
                + Profiles.op("Matmul", 4, "\"4,100\"")
                + Profiles.op("BinaryOp", 4, "7.5e2").replace("{}", "{'op': 'BinaryOpType::ADD'}");
        String traced = Profiles.HEADER
                + Profiles.traced("Softmax", 0, 8, 5000, 10, "1,1")
                + Profiles.traced("Softmax", 1, 8, 6000, 20, "1,1")
                + Profiles.traced("Softmax", 0, 16, 9000, -30, "1,1")
                + Profiles.traced("Softmax", 0, 8, 5100, 10, "1,2")
                + Profiles.op("Embedding", 1, "");
        Files.writeString(corpus.resolve("plain"), plain);
        Files.writeString(corpus.resolve("perf-report"), """
                Total %,Bound,OP Code,Device,Device Time,Op-to-Op Gap,Cores,Input 0 Datatype,DRAM Sharded,Global Call Count
                90.5,SLOW,Matmul b={2} x 32 x 64 x 96,1,14.776,0.5,12.0,BFLOAT16,True,1025.0
                9.5,,Slice,0,1.1,0.5,1,BFLOAT16,False,2048
                """);
        Files.writeString(corpus.resolve("traced"), traced);
        Files.copy(TestData.project("agent/src/test/resources/profiles/untuned.csv"), corpus.resolve("configs"));
        Files.writeString(
                corpus.resolve("spreadsheet"), traced.replace(',', ';').replace("\n", "\r\n"), StandardCharsets.UTF_16);
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(corpus.resolve("packed")))) {
            packed.write(plain.getBytes(StandardCharsets.UTF_8));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Report report;
        try (TemporaryFolder folder = TemporaryFolder.create()) {
            Path file = Files.write(folder.path().resolve("ops.csv"), input);
            report = new Sources(ProfileOptions.DEFAULT, Optional.empty(), _ -> _ -> {})
                    .load(file.toString(), AgentClient.Query.TOTALS)
                    .report();
        } catch (BadInputException refusal) {
            assertThat(refusal.getMessage()).contains("ops.csv");
            return;
        }
        boolean hasSteps = report.census().workloads().stream()
                .anyMatch(workload -> !workload.log().records().isEmpty());
        for (ReportFormat format : ReportFormat.values()) {
            if (hasSteps || format != ReportFormat.TRACE) {
                format.write(report, 10, Writer.nullWriter());
            }
        }
        Report saved = ReportJson.read(new StringReader(SavedJson.of(report, true)), "the saved report");
        assertThat(saved.census().covers(report.census()) && report.census().covers(saved.census()))
                .as("the saved report has the same counts")
                .isTrue();
    }
}
