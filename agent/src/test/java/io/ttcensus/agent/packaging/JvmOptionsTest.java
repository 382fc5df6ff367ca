package io.ttcensus.agent.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Has the launcher start a JVM that says which settings are in force in it. */
class JvmOptionsTest {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final List<String> VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "TTCENSUS_JAVA_OPTS", "_JAVA_OPTIONS");

    @TempDir
    static Path folder;

    /** After the command's name, it prints the value of each flag or system property that is named. */
    static final class Settings {
        private Settings() {}

        public static void main(String[] arguments) {
            HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            for (String name : List.of(arguments).subList(1, arguments.length)) {
                String value = name.contains(".")
                        ? System.getProperty(name)
                        : jvm.getVMOption(name).getValue();
                System.out.println(name + "=" + value);
            }
        }
    }

    @BeforeAll
    static void makeTheJar() throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Settings.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Settings.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString());
        new JarOutputStream(Files.newOutputStream(folder.resolve("settings.jar")), manifest).close();
    }

    private static Command launch(String command, List<String> names) {
        String script = "set -euo pipefail; . \"$0\"; launch \"$@\"";
        return Command.of(
                        "bash",
                        "-c",
                        script,
                        TestData.project("packaging/launch.sh"),
                        JAVA,
                        "settings.jar",
                        command,
                        names)
                .in(folder);
    }

    /** {@code settings} are written {@code name=value}, with spaces between them. */
    private static void assertInForce(String variable, String options, String command, String settings) {
        String[] expected = settings.split(" ", -1);
        List<String> names =
                Stream.of(expected).map(each -> each.split("=", 2)[0]).toList();
        Command.Result result =
                launch(command, names).env(variable, options).run().succeeded();

        assertThat(result.out().lines()).as("%s=%s", variable, options).containsExactly(expected);
        assertThat(result.err()).doesNotContainIgnoringCase("warning");
    }

    @ParameterizedTest
    @CsvSource({
        "serve, UseG1GC=true ParallelGCThreads=1 MaxHeapFreeRatio=68 TieredStopAtLevel=4 MaxFDLimit=true",
        "report, UseG1GC=true TieredStopAtLevel=4",
        "run, MaxFDLimit=false UsePerfData=false io.netty.allocator.type=unpooled"
    })
    void unrelatedOptionsLeaveOursInForce(String command, String settings) {
        assertInForce("JAVA_TOOL_OPTIONS", "-Xmx1g -XX:-UseSerialGC -Dnote='not -XX:+UseZGC'", command, settings);
    }

    @ParameterizedTest
    @CsvSource({"-Xmx1g, UseSerialGC=true", "-Xmx24m, MaxHeapSize=25165824", "-XX:+UseZGC, UseZGC=true"})
    void aReportUsesTheSerialCollectorUnlessTheUserMayHaveChosenAnother(String options, String settings) {
        VARIABLES.forEach(variable -> assertInForce(variable, options, "report", settings));
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:ActiveProcessorCount=1 -XX:MaxRAM=512m, UseG1GC=true",
        "-XX:+UseG1GC, UseG1GC=true ParallelGCThreads=1 MaxHeapFreeRatio=68",
        "-XX:+UseSerialGC, UseSerialGC=true UseG1GC=false TieredStopAtLevel=1",
        "-XX:+UseParallelGC, UseParallelGC=true",
        "-XX:+UseZGC, UseZGC=true",
        "-Xmx6m, MaxHeapSize=6291456",
        "-Xms64m -Xmn32m, InitialHeapSize=67108864 NewSize=33554432"
    })
    void theUsersCollectorAndHeapApplyFromEveryVariable(String options, String settings) {
        VARIABLES.forEach(variable -> assertInForce(variable, options, "run", settings));
    }

    @ParameterizedTest
    @CsvSource({
        "-XX:MaxRAM=1g -XX:InitialRAMPercentage=25, InitialHeapSize=268435456",
        "-XX:ParallelGCThreads=4 -XX:ConcGCThreads=2, ParallelGCThreads=4 ConcGCThreads=2",
        "-Xmaxf0.5 -XX:TieredStopAtLevel=3, MaxHeapFreeRatio=50 TieredStopAtLevel=3",
        "-XX:-UseCompactObjectHeaders, UseCompactObjectHeaders=false",
        "-XX:+MaxFDLimit -Dio.netty.allocator.type=pooled, MaxFDLimit=true io.netty.allocator.type=pooled"
    })
    void ttcensusJavaOptsOverridesOurOptions(String options, String settings) {
        assertInForce("TTCENSUS_JAVA_OPTS", options, "run", settings);
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {
                "JDK_JAVA_OPTIONS, '@my options'",
                "TTCENSUS_JAVA_OPTS, @outer",
                "JAVA_TOOL_OPTIONS, -XX:VMOptionsFile=inner",
                "JAVA_TOOL_OPTIONS, -XX:Flags=flags"
            })
    void theUsersCollectorAppliesFromAFile(String variable, String options) throws IOException {
        Files.writeString(folder.resolve("my options"), "# Don't say -XX:MaxHeapFreeRatio=90\n\"-XX:+UseSerialGC\"\n");
        Files.writeString(folder.resolve("outer"), "-XX:VMOptionsFile=inner\n");
        Files.writeString(folder.resolve("inner"), "-Xss1m\n-XX:+UseSerialGC");
        Files.writeString(folder.resolve("flags"), "+UseSerialGC\n");

        assertInForce(variable, options, "serve", "UseSerialGC=true MaxHeapFreeRatio=68");
    }

    @Test
    void theUsersLogsGoWhereTheyAsked(@TempDir Path logs) {
        Command.Result result = launch("serve", List.of())
                .env("TTCENSUS_JAVA_OPTS", "-verbose:gc -Xlog:gc+init:stderr -Xlog:gc:file=" + logs.resolve("gc.log"))
                .run()
                .succeeded();

        assertThat(result.out()).contains("Using G1");
        assertThat(result.err()).contains("Heap Region Size: 1M");
        assertThat(logs.resolve("gc.log")).content().contains("Using G1");
        assertThat(logs).isDirectoryNotContaining("glob:**.log.0");
    }

    @Test
    void theJvmsWarningsStayOutOfTheResults() {
        Command.Result result = launch("serve", List.of())
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseSerialGC -Xmx32m -Xmn64m")
                .run()
                .succeeded();

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("[warning][gc");
    }

    @Test
    @Tag("long")
    void selftestsSecondJvmTakesTheUsersCollector() throws IOException {
        Path logs = Files.createDirectory(folder.resolve("selftest"));
        List<String> java = List.of(
                JAVA.toString(), "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"));
        Command.Result result = Command.of(
                        java, Main.class.getName(), "selftest", "--min-time", "1ms", "--format", "json")
                .env("_JAVA_OPTIONS", "-XX:+UseParallelGC -Xlog:gc:file=%p.log")
                .in(logs)
                .run();

        assertThat(Cli.parse(result.out()).has("passed")).as(result.err()).isTrue();
        try (Stream<Path> files = Files.list(logs)) {
            assertThat(files)
                    .hasSize(3)
                    .allSatisfy(log -> assertThat(log).content().contains("Using Parallel"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "diff, -Xmx1k",
        "doctor, -Xmx1k",
        "serve, -XX:+NoSuchFlag",
        "report, --no-such-option",
        "run, -Xlog:gc -Xmx1k"
    })
    void aJvmThatCannotStartIsNoFailedCheck(String command, String option) {
        Command.Result result =
                launch(command, List.of()).env("TTCENSUS_JAVA_OPTS", option).run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out() + result.err()).contains("Error");
    }

    @Test
    void aBadOptionInAFileOrAMissingJarIsNoFailedCheck(@TempDir Path empty) throws IOException {
        Files.writeString(folder.resolve("bad"), "-XX:+NoSuchFlag\n");

        assertThat(launch("serve", List.of())
                        .env("JDK_JAVA_OPTIONS", "@bad")
                        .run()
                        .status())
                .isEqualTo(2);
        assertThat(launch("serve", List.of()).in(empty).run().status()).isEqualTo(2);
    }

    @Test
    void optionsThatWorkAreAppliedOnceByAJvmThatReplacesTheShell(@TempDir Path logs) throws IOException {
        Files.writeString(folder.resolve("logging"), "-Xlog:gc:file=" + logs.resolve("%p.log"));
        Command.Result result = launch("serve", List.of("ttcensus.checkFailed"))
                .env("JDK_JAVA_OPTIONS", "--add-opens java.base/java.io=ALL-UNNAMED @logging")
                .env("JAVA_TOOL_OPTIONS", "-Dnote='two words' -Xlog:gc:file=" + logs.resolve("gc"))
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("ttcensus.checkFailed=null\n");
        assertThat(logs.toFile().list()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ttcensus", "packaging/ttcensus"})
    void aLauncherThatLacksItsOtherFilesIsNoFailedCheck(String launcher, @TempDir Path alone) throws IOException {
        Path copy = Files.copy(TestData.project(launcher), alone.resolve("ttcensus"));

        assertThat(Command.of("bash", copy, "diff", "a", "b").run().status()).isEqualTo(2);
    }
}
