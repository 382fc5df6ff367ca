package io.ttcensus.agent.export.otlp;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The few fields of a collector's reply. Protobuf's own library would add a JVM warning about Unsafe to the log. */
record OtlpReply(Map<Long, Long> numbers, Map<Long, ByteBuffer> bytes) {
    private static final long PARTIAL_SUCCESS = 1;
    private static final long REJECTED_DATA_POINTS = 1;

    /** The same number in a partial success and in a failure's status. */
    private static final long MESSAGE = 2;

    /** Reads an {@code ExportMetricsServiceResponse}. */
    static Outcome ofSuccess(byte[] body) {
        try {
            OtlpReply partial = parse(parse(ByteBuffer.wrap(body)).field(PARTIAL_SUCCESS));
            long rejected = partial.numbers.getOrDefault(REJECTED_DATA_POINTS, 0L);
            return rejected == 0
                    ? new Outcome.Accepted(partial.message())
                    : new Outcome.Refused(
                            ("it rejected " + rejected + " of the data points. " + partial.message()).strip());
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            return new Outcome.Refused("its reply is not OTLP");
        }
    }

    /** The message of a {@code Status}, or nothing. */
    static String ofFailure(byte[] body) {
        try {
            return parse(ByteBuffer.wrap(body)).message();
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            return "";
        }
    }

    private ByteBuffer field(long number) {
        return bytes.getOrDefault(number, ByteBuffer.allocate(0));
    }

    private String message() {
        return StandardCharsets.UTF_8.decode(field(MESSAGE)).toString();
    }

    /** A field begins with its number and, in the low three bits, its encoding. */
    private static OtlpReply parse(ByteBuffer in) {
        OtlpReply fields = new OtlpReply(new HashMap<>(), new HashMap<>());
        while (in.hasRemaining()) {
            long tag = varint(in);
            switch ((int) (tag & 7)) {
                case 0 -> fields.numbers.put(tag >>> 3, varint(in));
                case 1 -> take(in, Long.BYTES);
                case 2 -> fields.bytes.put(tag >>> 3, take(in, varint(in)));
                case 5 -> take(in, Integer.BYTES);
                default -> throw new IllegalArgumentException("unknown wire type");
            }
        }
        return fields;
    }

    private static ByteBuffer take(ByteBuffer in, long length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        ByteBuffer part = in.slice(in.position(), (int) length);
        in.position(in.position() + (int) length);
        return part;
    }

    private static long varint(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
