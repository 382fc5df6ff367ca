package io.ttcensus.bindings.sdk;

import io.ttcensus.bindings.posix.Environment;
import java.nio.file.Path;

/** Lets an unmodified Python program import {@code ttcensus}, and watches ttnn if the program imports it. */
public final class PythonHook {
    private PythonHook() {}

    /**
     * Puts the hook first on {@code PYTHONPATH}, so that Python finds its {@code sitecustomize}, and the package last,
     * so that it shadows nothing.
     *
     * @param sdk a folder that {@link Bundle#writeSdk} has filled
     * @param environment that of a process about to be started
     */
    public static void switchOn(Path sdk, Environment environment) {
        Path python = sdk.toAbsolutePath().resolve("python");
        environment.prepend("PYTHONPATH", ":", python.resolve("ttcensus-hook").toString());
        environment.append("PYTHONPATH", ":", python.toString());
    }
}
