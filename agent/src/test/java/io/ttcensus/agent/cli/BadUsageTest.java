package io.ttcensus.agent.cli;

import io.ttcensus.agent.rig.Cli;
import io.ttcensus.testing.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadUsageTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reprot                       | did you mean report
            report --formt json          | did you mean --format
            report --format xml          | 'xml'
            report no-such.csv           | no such file
            report x.csv --max-keys 0    | 1 to 65536
            report x.csv --steps 0       | --steps
            report x.csv --rows many     | 'many'
            report http://[x             | not a valid address
            play                         | FILE
            play no-such.csv             | no such file
            play x.csv --speed 0         | above 0, or max
            play x.csv --loop 0          | --loop
            serve --listen 10400         | HOST:PORT
            serve --listen 127.0.0.1:99999 | 65535
            serve --fit-window 5         | such as
            serve --fit-window 0s        | 1s to 365d
            serve --root no-such-folder  | not a folder
            demo --hang soon             | not a duration
            demo --seconds -1            | above 0
            """)
    void aWrongArgumentGetsOneLineWithItsCause(String words, String cause) {
        Cli.assertRefused(Cli.run((Object[]) words.split(" ")), cause);
    }

    @Test
    void aPortThatIsTakenOrSilentIsNamed() throws IOException {
        String address;
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + taken.getLocalPort();
            Command serve = Command.java(Main.class, "serve", "--root", folder)
                    .env("TTCENSUS_LISTEN", address)
                    .env("TTCENSUS_DIR", folder);
            Cli.assertRefused(serve.run(), "cannot listen on " + address, "already in use", "--listen");
        }
        Cli.assertRefused(Cli.run("report", address), "cannot reach an agent", "ttcensus serve");
    }

    @Test
    void aFileWhereAFolderShouldBeIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        Cli.assertRefused(Cli.run("sdk", file), "cannot write the SDK");
        Cli.assertRefused(
                Command.java(Main.class, "serve", "--listen=127.0.0.1:0", "--dir", file)
                        .run(),
                "another --dir");
        Cli.assertRefused(
                Command.java(Main.class, "serve", "--listen=127.0.0.1:0", "--dir", folder, "--state-dir", file)
                        .run(),
                "another --state-dir");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a": 1}                                                              | formatVersion is missing
            {"formatVersion": 1}                                                  | workloads is missing
            {"formatVersion": 1, "workloads": [{"na                               | broken or cut off
            {"formatVersion": 1, "workloads": []} {}                              | broken or cut off
            {"formatVersion": 7, "workloads": []}                                 | version 7
            {"formatVersion": 1, "workloads": [{"name": "w", "clock": "sun"}]}    | workloads[0].clock is not one of
            {"formatVersion": 1, "workloads": [{"steps": 1e999999999}]}           | workloads[0].steps
            {"formatVersion": 1, "workloads": [{"families": [{"family": "f", "rows": [{"function": "g", "tiles": 1, "ops": -1}]}]}]} | rows[0].ops
            """)
    void aWrongReportIsRefusedWithThePlace(String json, String cause) throws IOException {
        Cli.assertRefused(Cli.run("report", Files.writeString(folder.resolve("report.json"), json)), cause);
    }
}
