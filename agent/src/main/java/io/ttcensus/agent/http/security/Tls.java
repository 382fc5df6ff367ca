package io.ttcensus.agent.http.security;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.ttcensus.agent.io.JsonIn;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** The section {@code tls_server_config}. */
final class Tls {
    private static final List<String> KEYS = List.of(
            "cert",
            "cert_file",
            "key",
            "key_file",
            "client_ca",
            "client_ca_file",
            "client_auth_type",
            "min_version",
            "max_version",
            "cipher_suites");
    private static final List<String> VERSIONS = List.of("TLS12", "TLS13");
    private static final List<String> PROTOCOLS = List.of("TLSv1.2", "TLSv1.3");
    /** The list in the file is for TLS 1.2 only. */
    private static final List<String> TLS_13_SUITES =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    private final JsonIn section;
    private final UnaryOperator<String> files;

    private Tls(JsonIn section, UnaryOperator<String> files) {
        this.section = section;
        this.files = files;
    }

    /** {@code files} reads a file that the section names. */
    static SslContext of(JsonIn section, UnaryOperator<String> files) {
        section.allowOnly(KEYS);
        try {
            return new Tls(section, files).build();
        } catch (GeneralSecurityException | SSLException | IllegalArgumentException e) {
            throw new JsonIn.Malformed(section.place() + " does not make a working TLS server: " + e.getMessage());
        }
    }

    private SslContext build() throws GeneralSecurityException, SSLException {
        X509Certificate[] chain = Keys.certificates(required("cert"));
        SslContextBuilder builder = SslContextBuilder.forServer(Keys.keyOf(chain[0], required("key")), chain)
                .sslProvider(SslProvider.JDK)
                .protocols(protocols())
                .clientAuth(clientAuth());
        if (clientAuth() != ClientAuth.NONE) {
            builder.trustManager(Keys.certificates(required("client_ca")));
        } else if (pem("client_ca").isPresent()) {
            throw new JsonIn.Malformed(
                    "a client CA is given and no client would be checked: set client_auth_type to RequireAndVerifyClientCert");
        }
        List<String> suites = section.at("cipher_suites").texts();
        if (!suites.isEmpty()) {
            builder.ciphers(
                    Stream.concat(suites.stream(), TLS_13_SUITES.stream()).toList());
        }
        SslContext context = builder.build();
        // A wrong suite shows only when an engine is made, which must not be at the first scrape.
        context.newEngine(ByteBufAllocator.DEFAULT);
        return context;
    }

    private ClientAuth clientAuth() {
        return switch (section.optional("client_auth_type").map(JsonIn::text).orElse("")) {
            case "", "NoClientCert" -> ClientAuth.NONE;
            case "VerifyClientCertIfGiven" -> ClientAuth.OPTIONAL;
            case "RequireAndVerifyClientCert" -> ClientAuth.REQUIRE;
            default ->
                throw section.at("client_auth_type")
                        .wrong("NoClientCert, VerifyClientCertIfGiven or RequireAndVerifyClientCert");
        };
    }

    private List<String> protocols() {
        int least = version("min_version", VERSIONS.getFirst());
        int most = version("max_version", VERSIONS.getLast());
        if (most < least) {
            throw section.at("max_version").wrong("at least min_version");
        }
        return PROTOCOLS.subList(least, most + 1);
    }

    private int version(String key, String otherwise) {
        int index = VERSIONS.indexOf(section.optional(key).map(JsonIn::text).orElse(otherwise));
        if (index < 0) {
            throw section.at(key).wrong("TLS12 or TLS13");
        }
        return index;
    }

    private String required(String key) {
        return pem(key).orElseThrow(() -> section.at(key + "_file").wrong("given"));
    }

    /** Written in place, or in a file. */
    private Optional<String> pem(String key) {
        Optional<String> inline = section.optional(key).map(JsonIn::text);
        if (inline.isPresent() && section.optional(key + "_file").isPresent()) {
            throw new JsonIn.Malformed(section.place() + " has both " + key + " and " + key + "_file: remove one");
        }
        return inline.or(() -> section.optional(key + "_file").map(JsonIn::text).map(files));
    }
}
