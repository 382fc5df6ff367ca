package io.ttcensus.agent.http.security;

import io.netty.handler.ssl.SslContext;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.io.JsonIn;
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
import tools.jackson.core.StreamReadFeature;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The web configuration as it was when last loaded. A key that is not supported is an error: ignoring it could leave the agent unprotected.
 *
 * @param files every file that it was made from
 */
record WebConfig(Optional<SslContext> tls, Passwords passwords, Map<String, String> headers, List<Path> files) {
    private static final long MOST_BYTES = 1 << 20;
    private static final List<String> HEADERS = List.of(
            "Content-Security-Policy",
            "X-Frame-Options",
            "X-Content-Type-Options",
            "X-XSS-Protection",
            "Strict-Transport-Security");

    static WebConfig load(Path file) {
        List<Path> files = new ArrayList<>(List.of(file));
        try {
            JsonIn top = new JsonIn(
                    YAMLMapper.builder()
                            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                            .build()
                            .readTree(read(file)),
                    "");
            top.allowOnly(List.of("tls_server_config", "http_server_config", "basic_auth_users"));
            Optional<SslContext> tls = top.optional("tls_server_config")
                    .map(section -> Tls.of(section, name -> {
                        files.add(file.resolveSibling(name));
                        return read(files.getLast());
                    }));
            return new WebConfig(
                    tls,
                    new Passwords(top.at("basic_auth_users")),
                    headers(top.at("http_server_config")),
                    List.copyOf(files));
        } catch (JacksonException e) {
            // The library's own message quotes the line, which may hold a key.
            throw new BadInputException(file + " is not valid YAML"
                    + (e.getLocation() == null
                            ? ""
                            : " near line " + e.getLocation().getLineNr())
                    + ": check its indentation, and that no key is repeated");
        } catch (JsonIn.Malformed e) {
            throw new BadInputException("cannot use " + file + ", since " + e.getMessage());
        }
    }

    private static String read(Path file) {
        try {
            if (Files.size(file) > MOST_BYTES) {
                throw new IOException("it is over 1 MiB");
            }
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw BadInputException.cannot("read " + file, e, "check --web.config.file and the paths in it");
        }
    }

    private static Map<String, String> headers(JsonIn section) {
        section.allowOnly(List.of("http2", "headers"));
        section.optional("http2")
                .filter(http2 -> !http2.node().isBoolean() || http2.isTrue())
                .ifPresent(http2 -> {
                    throw http2.wrong("false, and HTTP/2 is not supported: remove it");
                });
        JsonIn given = section.at("headers");
        given.allowOnly(HEADERS);
        Map<String, String> headers = new HashMap<>();
        for (String name : given.fieldNames()) {
            String value = given.optional(name).map(JsonIn::text).orElse("").strip();
            if (!value.matches("[ -~]*")) {
                throw given.at(name).wrong("one line of ASCII");
            }
            headers.put(name, value);
        }
        headers.values().removeIf(String::isEmpty);
        return headers;
    }
}
