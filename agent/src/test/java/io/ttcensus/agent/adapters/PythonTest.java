package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.rig.Scrape;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PythonTest extends WithSdk {
    private Command brackets(Object pythonPath, String name) {
        return python(pythonPath, "-W", "ignore::DeprecationWarning", PYTHON_SOURCES.resolve("brackets.py"), name);
    }

    private Command brackets(String name) {
        return brackets(sdk.resolve("python"), name);
    }

    @Test
    void everyCallReachesMetricsUnderTheScriptsName() {
        assertThat(brackets(hooked(""), "everything")
                        .env("PN_TT_ONCARD_BATCH", 4)
                        .run())
                .isEqualTo(new Command.Result(0, "total 3\nTrue True True\nFalse False\nFalse True\n", ""));

        Scrape scrape = scrape();
        assertThat(scrape.value("workload_info", "workload=brackets", "clock=host"))
                .isEqualTo(1);
        assertThat(scrape.value("descriptors_total", "family=eltwise", "function=add", "tiles=128"))
                .isEqualTo(1);
        assertThat(scrape.value("rearms_total", "family=eltwise")).isEqualTo(2);
        assertThat(scrape.value("failed_descriptors_total", "family=eltwise")).isEqualTo(2);
        assertThat(scrape.value("device_descriptors_total", "family=reduce", "device=3"))
                .isEqualTo(1);
        assertThat(scrape.value("failed_descriptors_total", "function=awaited"))
                .as("the bracket lasts until the coroutine ends")
                .isEqualTo(1);
        assertThat(scrape.value("descriptor_seconds_total", "family=gdn")).isEqualTo(738.2e-6);
        assertThat(scrape.value("rearms_total", "family=gdn")).isEqualTo(3);
        assertThat(scrape.value("batched_brackets_total", "depth=4")).isEqualTo(1);
        assertThat(new String[] {"not_finite", "zero_tiles", "too_wide"})
                .allMatch(reason -> scrape.sum("invalid_samples_total", "reason=" + reason) == 1);
        assertThat(scrape.value("tokens_total", "workload=brackets")).isEqualTo(2);
        assertThat(scrape.value("tokens_total", "workload=prefill")).isEqualTo(7);
    }

    @Test
    void threadsAndForkedChildrenAreCountedExactly() {
        brackets("threads_and_forks").env("TTCENSUS_WORKLOAD", "llama").run().succeeded();

        assertThat(scrape().value("descriptors_total", "workload=llama")).isEqualTo((4 + 3) * 5000 + 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fork", "spawn", "forkserver"})
    void workersAndTheirOwnWorkersCountUnderTheNameThatWasSet(String method) {
        python(sdk.resolve("python"), TestData.project("agent/src/test/python/workers.py"), method)
                .env("TTCENSUS_WORKLOAD", "default")
                .run()
                .succeeded();

        Scrape scrape = scrape();
        assertThat(scrape.value("descriptors_total", "workload=first")).isEqualTo(300);
        assertThat(scrape.value("descriptors_total", "workload=second")).isEqualTo(300);
        assertThat(scrape.sum("descriptors_total")).isEqualTo(600);
    }

    @Test
    void aMistakeSwitchesRecordingOffWithOneLineAndLeavesNoSpanOpen() {
        Command.Result result = brackets("mistakes").run().succeeded();

        assertThat(result.out()).isEqualTo("went on\n");
        assertThat(result.err()).hasLineCount(1).startsWith("ttcensus: no longer recording from Python");
        assertThat(scrape().value("descriptors_total")).isEqualTo(1);
    }

    @Test
    void aDescriptorSentToAnotherProcessKeepsItsRow() {
        brackets("pickled").run().succeeded();

        assertThat(scrape().value("device_descriptors_total", "family=matmul", "device=2"))
                .isEqualTo(1);
    }

    @Test
    void aDecoratedMethodOfAnyKindStillWorks() {
        Command.Result result = brackets("methods").run().succeeded();

        assertThat(result.out()).isEqualTo("1 Model 7\n");
        assertThat(result.err()).hasLineCount(1).contains("not timing <property");
        assertThat(scrape().value("descriptors_total")).isEqualTo(2);
    }

    @Test
    void aGeneratorIsLeftUntimedRatherThanTimedWrongly() {
        Command.Result result = brackets("generator").run().succeeded();

        assertThat(result.out()).isEqualTo("1\n");
        assertThat(result.err()).hasLineCount(1).contains("use begin() inside it");
        assertThat(scrape().values("descriptors_total")).isEmpty();
    }

    @Test
    void thePackageWorksCopiedAloneAndWithoutItsLibraryOnlySaysSo() throws IOException {
        Command.of("cp", "-r", sdk.resolve("python/ttcensus"), work).run().succeeded();
        assertThat(work.resolve("ttcensus/py.typed")).exists();
        assertThat(brackets(work, "everything").run().succeeded().err()).isEmpty();
        assertThat(scrape().value("tokens_total", "workload=prefill")).isEqualTo(7);

        Files.delete(work.resolve("ttcensus/libttcensus.so"));
        Command.Result result = brackets(work, "everything").run().succeeded();

        assertThat(result.out()).startsWith("total 3\nFalse False False\n");
        assertThat(result.err()).hasLineCount(1).contains("libttcensus.so");
    }

    @Test
    void aModuleRunWithDashMNamesTheWorkload() throws IOException {
        Files.writeString(
                Files.createDirectory(work.resolve("server")).resolve("__main__.py"),
                "import ttcensus; ttcensus.step()");

        python(sdk.resolve("python"), "-m", "server", "--port", 1).run().succeeded();

        assertThat(scrape().value("steps_total", "workload=server")).isEqualTo(1);
    }

    @Test
    void markedStepsAndPrefillWorkWithoutTtnn() {
        String program = """
        import time, ttcensus
        add = ttcensus.Descriptor("eltwise", "add", 1)
        with ttcensus.prefill(64), add.begin():
            pass
        for position in (10, 20):
            with ttcensus.decode_step(8, context=position), add.begin():
                time.sleep(0.01)
        with ttcensus.decode_step("many"):
            print("goes on")
        """;
        Command.Result result = python(sdk.resolve("python"), "-c", program)
                .env("TTCENSUS_WORKLOAD", "w")
                .run()
                .succeeded();
        Scrape scrape = scrape();

        assertThat(result.out()).isEqualTo("goes on\n");
        assertThat(result.err()).hasLineCount(1).contains("steps are no longer counted");
        assertThat(scrape.value("tokens_total", "workload=w")).isEqualTo(16);
        assertThat(scrape.value("descriptors_total", "workload=w")).isEqualTo(2);
        assertThat(scrape.value("context_tokens", "workload=w", "window=all")).isEqualTo(15);
        assertThat(scrape.value("descriptors_total", "workload=w-prefill")).isEqualTo(1);
        assertThat(scrape.value("tokens_total", "workload=w-prefill")).isEqualTo(64);
    }

    @Test
    void aWorkloadThatIsAlreadyNamedAsAPrefillKeepsItsName() {
        String program = "import ttcensus\nwith ttcensus.prefill(64):\n    pass";
        python(sdk.resolve("python"), "-c", program)
                .env("TTCENSUS_WORKLOAD", "w-prefill")
                .run()
                .succeeded();

        assertThat(scrape().value("tokens_total", "workload=w-prefill")).isEqualTo(64);
    }

    @Test
    void aStalledOpIsTheCulpritOfItsStep() {
        brackets("stall").run().succeeded();
        JsonNode slow = report("brackets").at("/slowSteps/0");

        assertThat(slow.path("sentence").asString()).endsWith("more than usual in matmul/x/64 on chip 2.");
        assertThat(slow.path("seconds").asDouble()).isGreaterThan(0.5);
        assertThat(slow.path("ops").asInt()).isEqualTo(2);
    }
}
