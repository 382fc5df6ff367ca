package io.ttcensus.agent.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.ttcensus.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class PythonHookTest extends WithSdk {
    @Test
    void anUnrelatedProgramLoadsNoProbeAndSeesOnlyThePackagesFolder() {
        String program = """
                import sys
                print([entry for entry in sys.path if not entry.endswith("/python")])
                print(getattr(sys.modules.get("sitecustomize"), "__file__", None))
                print([name for name in ("ttcensus", "ctypes", "threading", "typing") if name in sys.modules])
                """;

        assertThat(python(hooked(""), "-c", program).run().succeeded())
                .isEqualTo(python("", "-c", program).run());
        assertThat(segments).isEmptyDirectory();
    }

    @Test
    void theProgramsOwnSitecustomizeStillRunsOnce() throws IOException {
        Files.writeString(work.resolve("sitecustomize.py"), "print('customized'); MINE = 7");

        assertThat(python(hooked(hooked(work)), "-c", "import sitecustomize; print(sitecustomize.MINE)")
                        .run())
                .isEqualTo(new Command.Result(0, "customized\n7\n", ""));
    }

    @Test
    void aMissingTtnnFailsAsItWouldHave() {
        assertThat(python(hooked(""), "-c", "import ttnn").run())
                .isEqualTo(python("", "-c", "import ttnn").run());
    }

    @Test
    void aTtnnThatCannotBeWatchedStillImportsWithItsOwnLoader() throws IOException {
        Files.writeString(work.resolve("ttnn.py"), "");

        Command.Result result = python(hooked(work), "-c", "import ttnn; print(type(ttnn.__loader__).__name__)")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("SourceFileLoader\n");
        assertThat(result.err()).hasLineCount(1).startsWith("ttcensus: not watching ttnn");
    }
}
