package io.ttcensus.agent.cli.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** The installed service, whose settings the doctor has been given, and which may run as another user than the doctor. */
public record Service(Path settings, String doctorsUser) {
    private static final String USER = "ttcensus";
    private static final String AS_ITS_USER = "sudo -u " + USER + " ttcensus doctor";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    Finding examine(HostFiles host) {
        if (!Files.isReadable(settings)) {
            return Finding.warning(
                    "This user cannot read " + settings + ", so the service's settings are not checked",
                    "run \"sudo ttcensus doctor\"");
        }
        if (host.has("run/systemd/system") && hasFailed()) {
            return Finding.warning(
                    "The service has failed",
                    "see \"journalctl -u ttcensus\", fix " + settings + " and run \"systemctl restart ttcensus\"");
        }
        return Finding.ok("The settings are the service's, from " + settings
                + (doctorsUser.equals(USER) ? "" : ". \"" + AS_ITS_USER + "\" also checks its access to files"));
    }

    /** The service keeps its state from other users. */
    Finding ofState(Path folder, Finding seen) {
        try {
            return !seesAll()
                            && Files.isDirectory(folder)
                            && Files.getOwner(folder).getName().equals(USER)
                    ? Finding.ok(folder + " belongs to the service")
                    : ofFile(seen);
        } catch (IOException e) {
            return ofFile(seen);
        }
    }

    /** The service may be able to use a file that this user cannot. */
    Finding ofFile(Finding seen) {
        return seesAll() || seen.status() != Finding.Status.FAILURE
                ? seen
                : Finding.warning(seen.detail(), "check it as the service, with \"" + AS_ITS_USER + "\"");
    }

    private boolean seesAll() {
        return Set.of(USER, "root").contains(doctorsUser);
    }

    private static boolean hasFailed() {
        try {
            Process systemctl = new ProcessBuilder("systemctl", "--quiet", "is-failed", "ttcensus.service").start();
            boolean failed = systemctl.waitFor(TIMEOUT) && systemctl.exitValue() == 0;
            systemctl.destroyForcibly();
            return failed;
        } catch (IOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
