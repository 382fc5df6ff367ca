package io.ttcensus.agent.io;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.ttcensus.census.model.Key;
import io.ttcensus.census.model.time.Elapsed;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.MappingIterator;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.LogicalType;

/**
 * Maps records to and from JSON. On writing, a figure that is not known is left out. On reading, a field that is missing
 * is zero or empty where its type has such a value and it is not marked as required. Any other is an error.
 */
public final class Json {

    private static final BigDecimal MAX_SECONDS = BigDecimal.TEN.pow(24);
    private static final int MAX_DECIMALS = 400;

    private static final JsonMapper MAPPER = strict(JsonMapper.builder())
            .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
            .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(Visibility.NONE))
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueFilter(Unknown.class))
            .defaultPrettyPrinter(new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.AFTER)))
            .addModule(new SimpleModule()
                    .addSerializer(Elapsed.class, new AllDigits())
                    .addDeserializer(Elapsed.class, new Amount<>(Elapsed::ofSeconds))
                    .addDeserializer(long.class, new Amount<>(BigDecimal::longValueExact))
                    .addDeserializer(Long.class, new Amount<>(BigDecimal::longValueExact))
                    .addDeserializer(int.class, new Amount<>(BigDecimal::intValueExact)))
            .build();

    private Json() {}

    /** The settings for reading all of our files, whether JSON or YAML. */
    public static <M extends ObjectMapper, B extends MapperBuilder<M, B>> B strict(B builder) {
        JsonSetter.Value orEmpty = JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);
        Stream.of(List.class, Set.class, Map.class)
                .forEach(type -> builder.withConfigOverride(type, override -> override.setNullHandling(orEmpty)));
        return builder.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .withCoercionConfig(
                        LogicalType.Boolean,
                        flag -> flag.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> Stream.of(
                                        CoercionInputShape.Integer,
                                        CoercionInputShape.Float,
                                        CoercionInputShape.Boolean)
                                .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)));
    }

    /** A whole document, ending in a line break. */
    public static String write(Object document, boolean indented) {
        return (indented ? MAPPER.writerWithDefaultPrettyPrinter() : MAPPER.writer()).writeValueAsString(document)
                + "\n";
    }

    /** Streams a document that may be too large for memory. {@code out} stays open. */
    public static void write(Object document, boolean indented, Writer out) throws IOException {
        try {
            (indented ? MAPPER.writerWithDefaultPrettyPrinter() : MAPPER.writer())
                    .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .without(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                    .writeValue(out, document);
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (DatabindException e) {
            throw e.getCause() instanceof BadInputException refusal ? refusal : e;
        }
        out.write('\n');
        out.flush();
    }

    /** Throws a {@link BadJsonException} with the path of any invalid field. */
    public static <T> T read(Reader text, Class<T> type) throws IOException {
        try {
            return Optional.ofNullable(MAPPER.readValue(text, type))
                    .orElseThrow(() -> new BadJsonException("it is empty"));
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            throw BadJsonException.of(e);
        }
    }

    /** Reads the elements of the array at {@code pointer} one by one. */
    public static <T> void readEach(Reader text, String pointer, Class<T> type, Consumer<T> reader) throws IOException {
        try (MappingIterator<T> elements = MAPPER.readerFor(type).at(pointer).readValues(text)) {
            while (elements.hasNextValue()) {
                reader.accept(Optional.ofNullable(elements.nextValue())
                        .orElseThrow(() -> BadJsonException.at(pointer, "holds a null")));
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        } catch (JacksonException e) {
            throw BadJsonException.of(e);
        }
    }

    /** Gives a count, a time or a sum its type, when it was read without one. */
    public static Object amount(String field, @Nullable Object value, Class<?> type) {
        if (value instanceof Elapsed) {
            return value;
        }
        if (!(value instanceof Number number)
                || !(number.doubleValue() >= 0 && Double.isFinite(number.doubleValue()))) {
            throw BadJsonException.isNot(field, "a number of 0 or more");
        }
        try {
            return MAPPER.convertValue(value, type);
        } catch (BadJsonException e) {
            throw BadJsonException.isNot(field, "of a possible size");
        }
    }

    /** Jackson leaves out a value that equals this. JSON has no number that is not finite. */
    static final class Unknown {
        @Override
        public boolean equals(@Nullable Object value) {
            return switch (value) {
                case null -> true;
                case Optional<?> optional -> optional.isEmpty();
                case OptionalInt optional -> optional.isEmpty();
                case OptionalLong optional -> optional.isEmpty();
                case OptionalDouble optional -> !Double.isFinite(optional.orElse(Double.NaN));
                case Long number -> number == Key.UNKNOWN_TILES;
                case Double number -> !Double.isFinite(number);
                default -> false;
            };
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    /** Seconds with every digit, so that reading them back loses nothing. */
    private static final class AllDigits extends ValueSerializer<Elapsed> {
        @Override
        public void serialize(Elapsed time, JsonGenerator out, SerializationContext context) {
            out.writeNumber(time.plainSeconds());
        }
    }

    /** A count or a time, which is never below zero. */
    private static final class Amount<T> extends ValueDeserializer<T> {
        private final Function<BigDecimal, T> exactly;

        Amount(Function<BigDecimal, T> exactly) {
            this.exactly = exactly;
        }

        @Override
        public T deserialize(JsonParser in, DeserializationContext context) {
            if (!in.currentToken().isNumeric() || in.getDecimalValue().signum() < 0) {
                throw BadJsonException.isNot("", "a number of 0 or more");
            }
            BigDecimal number = in.getDecimalValue();
            if (number.compareTo(MAX_SECONDS) > 0 || Math.abs((long) number.scale()) > MAX_DECIMALS) {
                throw BadJsonException.isNot("", "of a possible size");
            }
            try {
                return exactly.apply(number);
            } catch (ArithmeticException e) {
                throw BadJsonException.isNot("", "a whole number of a possible size");
            }
        }

        @Override
        public T getAbsentValue(DeserializationContext context) {
            return exactly.apply(BigDecimal.ZERO);
        }
    }
}
