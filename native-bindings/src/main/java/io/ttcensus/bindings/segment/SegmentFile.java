package io.ttcensus.bindings.segment;

import io.ttcensus.bindings.posix.OpenFile;
import io.ttcensus.bindings.segment.BadSegmentException.Reason;
import io.ttcensus.census.model.Census;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One process's segment, mapped for reading. It stays readable after its name is removed. For one thread at a time. */
public final class SegmentFile implements AutoCloseable {
    private static final String SUFFIX = ".seg";
    private static final Pattern NAME =
            Pattern.compile("[0-9a-f]{" + 2 * SegmentLayout.ID_BYTES + "}" + Pattern.quote(SUFFIX));
    /** More than the probe makes at its highest key limit. */
    private static final long MAX_BYTES = 256L << 20;

    private final OpenFile file;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment mapping;
    private final long startedUnixNanos;
    private final long user;
    private final long pruned;
    private final SegmentOutline.Reader outline;
    private long timelineBytes = Long.MAX_VALUE;
    private @Nullable Progress latest;

    /** The state that is kept between reads. */
    private record Progress(Image image, DecodeCache cache, SegmentContents contents) {}

    @FunctionalInterface
    private interface Access<T> {
        T get() throws IOException, BadSegmentException;
    }

    private SegmentFile(OpenFile file, String name) throws IOException, BadSegmentException {
        this.file = file;
        if (!Files.isRegularFile(file.path())) {
            throw new BadSegmentException(Reason.FOREIGN, "it is not a regular file");
        }
        try (FileChannel channel = FileChannel.open(file.path())) {
            ByteBuffer header = checkHeader(channel, name);
            startedUnixNanos = header.getLong(SegmentLayout.HEADER_STARTED_UNIX_NANOS);
            pruned = Integer.toUnsignedLong(header.getInt(SegmentLayout.HEADER_PRUNED));
            mapping = channel.map(
                    FileChannel.MapMode.READ_ONLY, 0, header.getLong(SegmentLayout.HEADER_FILE_BYTES), arena);
        }
        user = Integer.toUnsignedLong((int) Files.getAttribute(file.path(), "unix:uid"));
        outline = new SegmentOutline.Reader(mapping);
    }

    /** Whether a probe could have given a file this name. */
    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    public static SegmentFile open(Path path) throws NoSuchFileException, BadSegmentException {
        OpenFile file = null;
        try {
            // Anyone may write to the folder, and opening a device through a link could disturb it.
            if (!Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .isRegularFile()) {
                throw new BadSegmentException(Reason.FOREIGN, "it is not a regular file");
            }
            file = new OpenFile(path);
            SegmentFile segment = new SegmentFile(file, path.getFileName().toString());
            file = null;
            return segment;
        } catch (IOException e) {
            if (Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
                throw new NoSuchFileException(path.toString());
            }
            throw unreadable(e);
        } finally {
            if (file != null) {
                file.close();
            }
        }
    }

    /** A copy under another name is refused, or it would count twice. */
    private static ByteBuffer checkHeader(FileChannel channel, String name) throws IOException, BadSegmentException {
        ByteBuffer header = ByteBuffer.allocate(SegmentLayout.HEADER_BYTES).order(ByteOrder.nativeOrder());
        int read = channel.read(header, 0);
        if (header.getLong(SegmentLayout.HEADER_MAGIC) != SegmentLayout.MAGIC) {
            throw read < Long.BYTES && name.endsWith(SUFFIX)
                    ? truncated()
                    : new BadSegmentException(Reason.FOREIGN, "it is not a ttcensus segment");
        }
        long version = Integer.toUnsignedLong(header.getInt(SegmentLayout.HEADER_VERSION));
        if (version > SegmentLayout.VERSION) {
            throw new BadSegmentException(
                    Reason.NEWER_VERSION,
                    "its layout is version " + version + " and this release reads up to version "
                            + SegmentLayout.VERSION + ": upgrade ttcensus");
        }
        long bytes = header.getLong(SegmentLayout.HEADER_FILE_BYTES);
        if (read < SegmentLayout.HEADER_BYTES || (bytes <= MAX_BYTES && channel.size() < bytes)) {
            throw truncated();
        }
        BadSegmentException.require(
                version > 0 && bytes >= SegmentLayout.HEADER_BYTES && bytes <= MAX_BYTES, "its header is impossible");
        String ownName = HexFormat.of()
                        .formatHex(
                                header.array(),
                                SegmentLayout.HEADER_ID,
                                SegmentLayout.HEADER_ID + SegmentLayout.ID_BYTES)
                + SUFFIX;
        if (!name.equals(ownName)) {
            throw new BadSegmentException(Reason.FOREIGN, "it is a copy of " + ownName);
        }
        return header;
    }

    /** Ask before the last {@link #read()}: only then is that read sure to be final. */
    public boolean isWriterAlive() throws BadSegmentException {
        try {
            return file.isWriteLocked();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** It tells how much a read would take in, and takes hardly any memory itself. */
    public SegmentOutline outline() throws BadSegmentException {
        return guarded(outline::read);
    }

    public Instant started() {
        return Instant.EPOCH.plusNanos(startedUnixNanos);
    }

    /** The dead segments that its writer removed. Later probes count them in a {@link Pruned} tally instead. */
    public long pruned() {
        return pruned;
    }

    /** The uid of its writer. */
    public long user() {
        return user;
    }

    /** A probe sets it when its program exits. For one that was killed, it is no earlier than the start. */
    public Instant modified() throws BadSegmentException {
        return guarded(() -> Files.getLastModifiedTime(file.path()).toInstant());
    }

    /** Whether that name leads to this very file. */
    public boolean isAt(Path name) {
        return file.isAt(name);
    }

    /** From now on, reads hold at most this many bytes of timelines. Other steps come without their ops. */
    public void limitTimelines(long bytes) {
        timelineBytes = bytes;
    }

    /** Frees the memory that is kept between reads. */
    public void forgetLastRead() {
        latest = null;
    }

    /** Never waits for the writer. While nothing changes it returns the same object. */
    public SegmentContents read() throws BadSegmentException {
        return read(latest == null ? Census.EMPTY : latest.contents.census());
    }

    /** Continues from {@code earlier}, the segment's last values, which know the culprits of overwritten slow steps. */
    public SegmentContents read(Census earlier) throws BadSegmentException {
        Progress progress = latest;
        Image image = progress == null ? new Image(mapping) : progress.image;
        // If this read fails, the next one starts from scratch.
        latest = null;
        image.pages.limitTo(timelineBytes);
        if (guarded(image::refresh) || progress == null) {
            DecodeCache cache = progress == null || image.hasChangedTexts() ? new DecodeCache() : progress.cache;
            progress = new Progress(image, cache, new Decoder(image, cache).decode(earlier));
        }
        latest = progress;
        return progress.contents;
    }

    /** Writes what the last {@link #read()} found, which must have succeeded. Under the same name, that is a valid segment. */
    public void writeLastRead(WritableByteChannel copy) throws IOException {
        Objects.requireNonNull(latest).image.writeTo(copy);
    }

    /**
     * A mapping whose file has been truncated yields garbage first, and its InternalError only at the next call into
     * native code. So the file's size is checked inside the same try, whatever the copy made of the garbage.
     */
    @SuppressWarnings({"Finally", "ThrowFromFinallyBlock"})
    private <T> T guarded(Access<T> access) throws BadSegmentException {
        try {
            try {
                return access.get();
            } finally {
                if (Files.size(file.path()) < mapping.byteSize()) {
                    throw truncated();
                }
            }
        } catch (InternalError e) {
            throw truncated();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static BadSegmentException unreadable(IOException cause) {
        return new BadSegmentException(Reason.UNREADABLE, String.valueOf(cause.getMessage()));
    }

    private static BadSegmentException truncated() {
        return new BadSegmentException(Reason.TRUNCATED, "it has been cut short");
    }

    @Override
    public void close() {
        arena.close();
        file.close();
    }
}
