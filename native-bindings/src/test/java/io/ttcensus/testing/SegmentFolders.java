package io.ttcensus.testing;

import io.ttcensus.bindings.segment.BadSegmentException;
import io.ttcensus.bindings.segment.SegmentContents;
import io.ttcensus.bindings.segment.SegmentDirectory;
import io.ttcensus.bindings.segment.SegmentFile;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the segments that a test's programs left. */
public final class SegmentFolders {
    private SegmentFolders() {}

    /** Everything in the folder at this moment, in the order that the processes started. */
    public static Census read(Path folder) throws IOException, BadSegmentException {
        SegmentDirectory directory = new SegmentDirectory(folder);
        List<SegmentContents> segments = new ArrayList<>();
        for (String name : directory.list()) {
            try (SegmentFile segment = directory.open(name)) {
                segments.add(segment.read());
            }
        }
        return SegmentContents.sum(segments);
    }
}
