package io.ttcensus.agent.source.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.io.OptionalFiles;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All that is decided before a probe is placed, and so needs no privilege. */
class RefusalsTest {
    private static final String FAMILY =
            "{'family': 'f', 'submit': 'card_submit', 'success': 0, 'function': 'g', 'tiles': 1}";

    private static Path program;

    @TempDir
    private Path folder;

    @BeforeAll
    static void build(@TempDir Path built) {
        assumeTrue("amd64".equals(System.getProperty("os.arch")), "uprobes are supported on x86-64 only");
        program = Unprobed.withLibrary(built);
    }

    private Path spec(String json) throws IOException {
        return Files.writeString(folder.resolve("spec.json"), json.replace('\'', '"'));
    }

    private Path submitting(String symbol) throws IOException {
        return spec("{'families': [" + FAMILY.replace("card_submit", symbol) + "]}");
    }

    private static Command.Result attachTo(Command command, Object option, Object value) {
        try (Command.Running decode = command.start()) {
            Unprobed.tell(decode, "t 0");
            return Cli.run("attach", "--pid", decode.process().pid(), option, value);
        }
    }

    private static Plan plan(Path spec, Path file) {
        return Plan.of(SpecReader.read(spec), Program.toStart(file.toString(), Map.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tiles': 1     | 'tile': 1                      | families[0] has the unknown key "tile"
            'tiles': 1     | 'tiles': 0                     | families[0].tiles is not a whole number from 1
            'tiles': 1     | 'tiles': {'argument': 0}       | families[0].tiles.argument is not a position from 1
            'tiles': 1     | 'tiles': {'stringArgument': 1} | families[0].tiles has the unknown key
            'success': 0,  | ``                             | families[0].success is missing: give the int
            'success': 0   | 'success': 'zero'              | families[0].success is not the int
            'success': 0   | 'success': 0.5                 | families[0].success is not the int
            'g'            | {}                             | families[0].function is not a name
            card_submit    | Card::submit                   | families[0].submit is not a symbol
            'tiles': 1     | 'tiles': 1, 'rearm': [7]       | families[0].rearm[0] is not text
            ]}             | ], 'tokens': 't'}              | it has the unknown key "tokens"
            ]}             | ], 'returnsNormally': 'yes'}   | returnsNormally is not true or false
            ]}             | ], 'returnsNormally': ' '}     | returnsNormally is not true or false
            ]}             | ], 'untimedWait': 'w'}         | token is missing, and untimedWait needs it
            ]}             | ], 'unknown': {}}              | it has the unknown key "unknown"
            {'families': [ | {'formatVersion': 2.0, 'families': [7, | upgrade ttcensus
            ]}             | ], 'formatVersion': 2}         | upgrade ttcensus
            ]}             | ]                              | broken or cut off at line 1
            """)
    void aWrongSpecIsRefusedWithThePlace(String right, String wrong, String message) throws IOException {
        Path spec = spec(("{'families': [" + FAMILY + "]}").replace(right, wrong));
        Cli.assertRefused(Cli.run("attach", "--pid", 0, "--spec", spec), spec.toString(), message);
    }

    @ParameterizedTest
    @CsvSource({"0.0, 0, -1", "-2, -2, 0", "true, 1, 256", "false, 256, 1", "\"nonnegative\", 7, -1"})
    void successTellsACompletedDescriptorFromARefusal(String success, int completed, int refused) throws IOException {
        Path file = spec("{'families': [" + FAMILY.replace("'success': 0", "'success': " + success) + "]}");
        IntPredicate test = SpecReader.read(file).families().getFirst().success();
        assertThat(test.test(completed)).isTrue();
        assertThat(test.test(refused)).isFalse();
    }

    @Test
    void anEndlessSpecIsRefused() {
        String endless = "{ echo '{\"comment\": ['; yes 1,; } | \"$@\" attach --pid 0 --spec /dev/stdin";
        Cli.assertRefused(
                Command.of("bash", "-c", endless, "-", Command.javaWords(List.of(), Main.class))
                        .run(),
                "is not a spec: it is too large");
    }

    @Test
    void noShippedSpecWaivesTheCheckForExceptions() {
        assertThat(OptionalFiles.list(Unprobed.PROJECT.resolve("examples")))
                .isNotEmpty()
                .noneMatch(file -> SpecReader.read(file).returnsNormally());
    }

    @Test
    void theShippedSpecFitsAProgramWithTheRuntimesSymbols() throws IOException {
        Path source = Files.writeString(folder.resolve("names.c"), """
                void pn_tt_residency_submit(void) {}
                void pn_tt_residency_submit_repeat(void) {}
                void pn_tt_residency_start(void) {}
                void pn_llama_forward_tt(void) {}
                void pn_qwen35moe_forward_tt(void) {}
                int main(void) {}
                """);
        Plan plan = plan(
                Unprobed.PROJECT.resolve("examples/pn_tt.json"), Unprobed.compile(folder.resolve("names"), source));
        assertThat(plan.sites()).hasSize(7);
    }

    @Test
    void listShowsMatchingFunctionsWithTheirFiles() {
        assertThat(attachTo(Command.of(program), "--list", "*_submit")
                        .succeeded()
                        .out())
                .containsPattern("(?m)^leaping_submit +/.*/decode$")
                .containsPattern("(?m)^card_submit +/.*/libcard.so$")
                .doesNotContain("submit_with_one_replay");
        assertThat(attachTo(Command.of(program), "--list", "d_rear").succeeded().out())
                .startsWith("card_rearm ")
                .hasLineCount(1);
    }

    @Test
    void aMissingProcessAnUnknownSymbolAndAStrippedProgramEachHaveARemedy() throws IOException {
        Cli.assertRefused(Cli.run("attach", "--pid", 0, "--list", "x"), "no program is running as process 0");
        Cli.assertRefused(Cli.run("attach", "--pid", 0), "either --spec FILE or --list PATTERN");
        Cli.assertRefused(
                attachTo(Command.of(program), "--spec", submitting("card_sumbit")),
                "families[0].submit: decode has no function card_sumbit",
                "--list");
        Path stripped = Unprobed.alone(folder.resolve("bare"), "-s");
        Cli.assertRefused(attachTo(Command.of(stripped), "--spec", Unprobed.SPEC), "bare is stripped: run a build");
    }

    @Test
    void aFunctionInTwoFilesMustBeChosenAndAFileNotYetLoadedCanBeNamed() throws IOException {
        Path library = program.resolveSibling("libcard.so");
        Path both = Unprobed.alone(folder.resolve("both"), "-Wl,--no-as-needed", library);
        assertThatThrownBy(() -> plan(submitting("card_submit"), both)).hasMessageContaining("\"both:card_submit\"");
        assertThat(plan(submitting("libcard.so:card_submit"), both)
                        .sites()
                        .getFirst()
                        .file())
                .isEqualTo(library);
        assertThat(plan(submitting(library + ":card_submit"), Path.of("/bin/sh"))
                        .sites())
                .hasSize(2);
        assertThatThrownBy(() -> plan(spec("{'families': [" + FAMILY + "," + FAMILY + "]}"), program))
                .hasMessageContaining("families[1].submit: card_submit is also another");
    }

    @Test
    void aCutOffFileIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(program);
        Path half = Files.write(folder.resolve("half"), Arrays.copyOf(whole, whole.length / 2));
        assertThatThrownBy(() -> plan(submitting(half + ":main"), program)).hasMessageContaining("it is cut off");
    }

    @Test
    void aProgramThatCanThrowNeedsTheUsersWordAndGoIsRefused() throws IOException {
        Path source = Files.writeString(
                folder.resolve("throws.cpp"), "extern \"C\" int card_submit() { throw 1; } int main() {}");
        Path throwing = Unprobed.compile(folder.resolve("throws"), source, "-lstdc++");
        assertThatThrownBy(() -> plan(submitting("card_submit"), throwing))
                .hasMessageContainingAll("throws uses __cxa_throw", "returnsNormally");
        Path promised = spec("{'returnsNormally': true, 'families': [" + FAMILY + "]}");
        assertThat(plan(promised, throwing).sites()).hasSize(2);

        Path go = folder.resolve("go");
        Command.of("objcopy", "--add-section", ".go.buildinfo=" + source, throwing, go)
                .run()
                .succeeded();
        assertThatThrownBy(() -> plan(promised, go)).hasMessageContaining("has Go code");
    }

    @ParameterizedTest
    @CsvSource({"6.11.0-9-generic, 6.10.14", "6.12.13, 6.12.14", "6.13.2-arch1, 6.14.0"})
    void aSeccompFilterIsRefusedOnKernelsWhereItCouldKill(String harmful, String safe) {
        assertThatThrownBy(() -> Hazards.checkKernel(harmful, true)).hasMessageContaining("seccomp");
        assertThatCode(() -> Hazards.checkKernel(harmful, false)).doesNotThrowAnyException();
        assertThatCode(() -> Hazards.checkKernel(safe, true)).doesNotThrowAnyException();
    }
}
