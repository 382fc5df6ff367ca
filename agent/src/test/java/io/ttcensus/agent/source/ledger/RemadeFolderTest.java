package io.ttcensus.agent.source.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemadeFolderTest {
    @Test
    void aSegmentFolderThatIsRemovedDuringAPollComesBackOpenToEveryUser(@TempDir Path folder) throws IOException {
        Path segments = folder.resolve("segments");
        try (Folders folders = new Folders(segments, folder.resolve("state"), List.of())) {
            folders.claimCopies();

            assertThat((int) Files.getAttribute(segments, "unix:mode") & 07777).isEqualTo(01777);
            assertThat((int) Files.getAttribute(folders.copies(), "unix:mode") & 07777)
                    .isEqualTo(0700);
        }
    }
}
