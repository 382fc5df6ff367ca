package io.ttcensus.bindings.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.ttcensus.bindings.posix.ErrnoException;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.TestData;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeDriverTest {
    private static final int ENODEV = 19;
    private static final int REPLY_BYTES = 32;

    private static SymbolLookup deviceDouble;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheDouble(@TempDir Path build) {
        Path library = build.resolve("device_double.so");
        Path source = TestData.project("native-bindings/src/test/c/device_double.c");
        Command.of("cc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", library, source)
                .run()
                .succeeded();
        deviceDouble = SymbolLookup.libraryLookup(library, Arena.global());
    }

    @ParameterizedTest
    @CsvSource({"0, 0xb140, 0x40, 0000:01:00.0", "1, 0x401e, 0x18, 0001:41:00.0"})
    void decodesTheCapturedAnswers(int card, int device, int subsystem, String address) throws IOException {
        assertThat(describe(node(0, 0, captured(card, "0xFA00"), captured(card, "0xFA05"))))
                .isEqualTo(new NodeInfo(
                        "1e52:%04x".formatted(device),
                        "1e52:%04x".formatted(subsystem),
                        address,
                        2,
                        Optional.of("2.10.1")));
    }

    @Test
    void opensWithThePowerNeutralFlagsOffersExactlyItsBuffersAndCloses() throws IOException {
        describe(node(0, 0, captured(0, "0xFA00"), captured(0, "0xFA05")));

        assertThat(calls())
                .containsExactly(
                        "open 0x80C00",
                        "ioctl 0xFA00 " + captured(0, "0xFA00"),
                        "ioctl 0xFA05 " + captured(0, "0xFA05"),
                        "close 0x0");
    }

    @Test
    void slotAndFunctionAreUnpackedAndAnOldDriverHasNoVersion() throws IOException {
        NodeInfo info =
                describe(node(0, 0, "1400000014000000521e40b1521e4000fdc11c00ffff0000", "0c0000000800000001000000"));

        assertThat(info.pciAddress()).isEqualTo("ffff:c1:1f.5");
        assertThat(info.interfaceVersion()).isEqualTo(1);
        assertThat(info.driverVersion()).isEmpty();
    }

    @Test
    void tooShortAnAnswerIsRefused() throws IOException {
        Path node = node(0, 0, "1400000008000000521e40b1", "0c0000000800000001000000");

        assertThatIOException().isThrownBy(() -> describe(node)).withMessageContaining("too short");
        assertThat(calls()).endsWith("close 0x0");
    }

    @ParameterizedTest
    @CsvSource({"13, Permission denied", "11, Resource temporarily unavailable"})
    void aRefusedOpenNamesItsErrnoAndNothingFollows(int errno, String words) throws IOException {
        Path node = node(errno, 0, "00000000", "00000000");

        assertThatExceptionOfType(ErrnoException.class)
                .isThrownBy(() -> describe(node))
                .withMessage("open " + node + ": " + words)
                .satisfies(e -> assertThat(e.errno()).isEqualTo(errno));
        assertThat(calls()).containsExactly("open 0x80C00");
    }

    @Test
    void theNodeIsClosedAfterAFailedIoctl() throws IOException {
        Path node = node(0, ENODEV, "00000000", "00000000");

        assertThatExceptionOfType(ErrnoException.class)
                .isThrownBy(() -> describe(node))
                .withMessageContaining("GET_DEVICE_INFO")
                .satisfies(e -> assertThat(e.errno()).isEqualTo(ENODEV));
        assertThat(calls()).containsExactly("open 0x80C00", "close 0x0");
    }

    @Test
    void linksOnceAndOnlyWhenANodeIsFirstOpened() throws IOException {
        List<String> lookedUp = new ArrayList<>();
        Driver driver = new NativeDriver(name -> {
            lookedUp.add(name);
            return deviceDouble.find(name);
        });
        assertThat(lookedUp).isEmpty();

        Path node = node(0, 0, captured(0, "0xFA00"), captured(0, "0xFA05"));
        driver.describe(node);
        driver.describe(node);
        assertThat(lookedUp).containsExactlyInAnyOrder("open", "ioctl", "close");
    }

    @Test
    void theRealCLibraryRefusesAPlainFile() throws IOException {
        Path plain = Files.createFile(folder.resolve("plain"));

        assertThatExceptionOfType(ErrnoException.class)
                .isThrownBy(() -> NativeDriver.system().describe(plain))
                .withMessageContaining("Inappropriate ioctl");
    }

    private static NodeInfo describe(Path node) throws IOException {
        return new NativeDriver(deviceDouble).describe(node);
    }

    /** The whole buffer, in hex, as the real driver left it. */
    private static String captured(int card, String request) throws IOException {
        String start = "java\t/dev/tenstorrent/" + card + "\t" + request + "\t";
        return Files.readAllLines(TestData.capture("ioctl")).stream()
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow()
                .substring(start.length());
    }

    private Path node(int openErrno, int ioctlErrno, String deviceBuffer, String driverBuffer) throws IOException {
        ByteBuffer script = ByteBuffer.allocate(2 + 2 * REPLY_BYTES);
        script.put((byte) openErrno).put((byte) ioctlErrno);
        script.put(2, reply(deviceBuffer)).put(2 + REPLY_BYTES, reply(driverBuffer));
        return Files.write(folder.resolve("node"), script.array());
    }

    private static byte[] reply(String buffer) {
        return HexFormat.of().parseHex(buffer.substring(2 * Integer.BYTES));
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(folder.resolve("node.calls"));
    }
}
