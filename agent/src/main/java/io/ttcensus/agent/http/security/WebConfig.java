package io.ttcensus.agent.http.security;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.netty.handler.ssl.SslContext;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.BadJsonException;
import io.ttcensus.agent.io.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The web configuration as it was when last loaded. A key that is not supported is an error: ignoring it could leave the agent unprotected.
 *
 * @param files every file that was read to load it, its own first
 */
record WebConfig(Optional<SslContext> tls, Passwords passwords, Map<String, String> headers, List<Path> files) {
    /** Admits every client. It has no file, so it never changes. */
    static final WebConfig NONE = new WebConfig(Optional.empty(), new Passwords(Map.of()), Map.of(), List.of());

    private static final long MAX_BYTES = 1 << 20;
    private static final List<String> HEADERS = List.of(
            "Content-Security-Policy",
            "X-Frame-Options",
            "X-Content-Type-Options",
            "X-XSS-Protection",
            "Strict-Transport-Security");

    record Sections(
            Optional<Tls> tlsServerConfig, Optional<Http> httpServerConfig, Map<String, String> basicAuthUsers) {}

    record Http(
            Optional<Boolean> http2,

            @JsonSetter(nulls = Nulls.AS_EMPTY, contentNulls = Nulls.AS_EMPTY)
            Map<String, String> headers) {}

    static WebConfig load(Path file) {
        List<Path> files = new ArrayList<>(List.of(file));
        try {
            Sections sections = parse(file);
            Optional<SslContext> tls = sections.tlsServerConfig()
                    .map(section -> section.context(name -> {
                        files.add(file.resolveSibling(name));
                        return read(files.getLast());
                    }));
            return new WebConfig(
                    tls,
                    new Passwords(sections.basicAuthUsers()),
                    sections.httpServerConfig().map(WebConfig::headers).orElse(Map.of()),
                    List.copyOf(files));
        } catch (BadJsonException e) {
            throw new BadInputException("cannot use " + file + ", since " + e.getMessage());
        }
    }

    private static Sections parse(Path file) {
        YAMLMapper mapper = Json.strict(YAMLMapper.builder())
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
        try {
            JsonNode top = mapper.readTree(read(file));
            boolean empty = top.isMissingNode() || top.isNull();
            if (!empty && !top.isObject()) {
                throw BadJsonException.isNot("", "an object");
            }
            return mapper.treeToValue(empty ? mapper.createObjectNode() : top, Sections.class);
        } catch (JacksonException e) {
            if (e instanceof DatabindException && !e.getPath().isEmpty()) {
                throw BadJsonException.of(e);
            }
            // The library's own message quotes the line, which may hold a key.
            throw new BadInputException(file + " is not valid YAML"
                    + (e.getLocation() == null
                            ? ""
                            : " near line " + e.getLocation().getLineNr())
                    + ": check its indentation, and that no key is repeated");
        }
    }

    private static String read(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new IOException("it is over 1 MiB");
            }
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "check --web.config.file and the paths in it");
        }
    }

    private static Map<String, String> headers(Http section) {
        if (section.http2().orElse(false)) {
            throw BadJsonException.isNot("http_server_config.http2", "false, and HTTP/2 is not supported: remove it");
        }
        Map<String, String> headers = new HashMap<>();
        section.headers().forEach((name, value) -> {
            String place = "http_server_config.headers." + name;
            if (!HEADERS.contains(name)) {
                throw BadJsonException.isNot(
                        place, "supported: remove it. The keys there are " + String.join(", ", HEADERS));
            }
            if (!value.strip().matches("[ -~]*")) {
                throw BadJsonException.isNot(place, "one line of ASCII");
            }
            headers.put(name, value.strip());
        });
        headers.values().removeIf(String::isEmpty);
        return headers;
    }
}
