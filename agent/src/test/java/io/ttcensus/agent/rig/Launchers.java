package io.ttcensus.agent.rig;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real launcher scripts, laid out around a jar that runs the classes under test. */
public record Launchers(Path ofCheckout, Path ofPackage) {
    public static Launchers in(Path folder) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        attributes.putValue("Enable-Native-Access", "ALL-UNNAMED");
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(":"))
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(folder.resolve("ttcensus.jar")), manifest).close();
        Command.of("bash", "-ec", """
                        mkdir -p scripts packaging/runtime/bin agent/target agent/src/main
                        cp "$0"/ttcensus .
                        cp "$0"/scripts/tools.sh scripts
                        cp "$0"/packaging/{ttcensus,launch.sh,jvm.options} ttcensus.jar packaging
                        printf '#!/bin/bash\\nexec %q "$@"' "$1/bin/java" | install /dev/stdin packaging/runtime/bin/java
                        mv ttcensus.jar agent/target
                        touch pom.xml agent/{pom.xml,Makefile} agent/target/built
                        """, TestData.project(""), System.getProperty("java.home"))
                .in(folder)
                .run()
                .succeeded();
        return new Launchers(folder.resolve("ttcensus"), folder.resolve("packaging/ttcensus"));
    }

    /** Runs {@code env} in an awkward environment, by itself and under {@code run}, and compares the bytes. */
    public static void assertRunKeepsTheEnvironment(Path launcher, Path folder) throws IOException {
        Command.of("bash", "-ec", """
                        given=(target=prod root=/r home=/h jdk=k java=j jar=a options=o pipe=p LC_ALL=C 'odd.name-1=x' =nameless
                            $'\\xff=name' $'value=\\xfe\\xc3' $'lines=a\\nb' empty= _=under SHLVL=7 PWD=/nowhere OLDPWD=/gone IFS=x
                            "large=$(printf %0100000d 0)" 'BASH_FUNC_f%%=() { :;}' PATH=/usr/bin:/bin "JAVA_HOME=$1"
                            "TTCENSUS_ROOT=$PWD" "TTCENSUS_DIR=$PWD/segments" $'PYTHONPATH=/\\xff')
                        env -i "${given[@]}" cat /proc/self/environ >alone
                        env -i "${given[@]}" "$0" run cp /proc/self/environ under-run
                        """, launcher, System.getProperty("java.home"))
                .in(folder)
                .run()
                .succeeded();

        List<String> alone = entries(folder.resolve("alone"));
        List<String> underRun = entries(folder.resolve("under-run"));
        int kept = alone.size() - 1;
        assertThat(underRun.subList(0, kept)).isEqualTo(alone.subList(0, kept));
        assertThat(underRun.subList(kept, underRun.size()))
                .satisfiesExactly(
                        runs -> assertThat(runs).startsWith("TTCENSUS_RUNS="),
                        path -> assertThat(path).matches("PYTHONPATH=[^:]+:/\u00ff:[^:]+"));
    }

    private static List<String> entries(Path file) throws IOException {
        return List.of(Files.readString(file, StandardCharsets.ISO_8859_1).split("\0"));
    }
}
