package io.ttcensus.agent.source.profile;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;

/** Lines that wait for the end of the profile. They wait on disk, since a pipe cannot be read again. */
final class HeldLines implements AutoCloseable {
    private final Cells cells;
    private final FileChannel file;
    private final CsvWriter writer;

    HeldLines(Cells cells) throws IOException {
        this.cells = cells;
        // Linux unlinks such a file at once, so a process that is killed leaves nothing.
        file = FileChannel.open(
                Files.createTempFile("ttcensus", ".csv"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        writer = CsvWriter.builder().build(Channels.newOutputStream(file));
    }

    void addCurrent() {
        writer.writeRecord(Stream.concat(
                        Stream.of(Long.toString(cells.line())),
                        Arrays.stream(Column.values()).map(cells::get))
                .toList());
    }

    /** Puts each line back into the cells, and then runs {@code action}. */
    void forEach(Runnable action) throws IOException {
        writer.flush();
        for (CsvRecord line : CsvReader.builder().ofCsvRecord(Channels.newInputStream(file.position(0)))) {
            Iterator<String> fields = line.getFields().iterator();
            cells.begin(Long.parseLong(fields.next()));
            for (Column column : Column.values()) {
                cells.set(column, fields.next());
            }
            action.run();
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
