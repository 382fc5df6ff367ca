package io.ttcensus.agent.http.security;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.ttcensus.agent.io.BadJsonException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** The section {@code tls_server_config}. */
record Tls(
        Optional<String> cert,
        Optional<String> certFile,
        Optional<String> key,
        Optional<String> keyFile,
        Optional<String> clientCa,
        Optional<String> clientCaFile,
        Optional<String> clientAuthType,
        Optional<String> minVersion,
        Optional<String> maxVersion,
        List<String> cipherSuites) {
    private static final String SECTION = "tls_server_config";
    private static final List<String> VERSIONS = List.of("TLS12", "TLS13");
    private static final List<String> PROTOCOLS = List.of("TLSv1.2", "TLSv1.3");
    /** The list in the file is for TLS 1.2 only. */
    private static final List<String> TLS_13_SUITES =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    /** {@code files} reads a file that the section names. */
    SslContext context(UnaryOperator<String> files) {
        try {
            return build(files);
        } catch (GeneralSecurityException | SSLException | IllegalArgumentException e) {
            throw BadJsonException.at(SECTION, "does not make a working TLS server: " + e.getMessage());
        }
    }

    private SslContext build(UnaryOperator<String> files) throws GeneralSecurityException, SSLException {
        X509Certificate[] chain = Keys.certificates(pem("cert", cert, certFile.map(files)));
        SslContextBuilder builder = SslContextBuilder.forServer(
                        Keys.keyOf(chain[0], pem("key", key, keyFile.map(files))), chain)
                .sslProvider(SslProvider.JDK)
                .protocols(protocols())
                .clientAuth(clientAuth());
        if (clientAuth() != ClientAuth.NONE) {
            builder.trustManager(Keys.certificates(pem("client_ca", clientCa, clientCaFile.map(files))));
        } else if (clientCa.isPresent() || clientCaFile.isPresent()) {
            throw new BadJsonException(
                    "a client CA is given and no client would be checked: set client_auth_type to RequireAndVerifyClientCert");
        }
        if (!cipherSuites.isEmpty()) {
            builder.ciphers(
                    Stream.concat(cipherSuites.stream(), TLS_13_SUITES.stream()).toList());
        }
        SslContext context = builder.build();
        // An invalid cipher suite is detected only when an engine is created. Fail now rather than at the first scrape.
        context.newEngine(ByteBufAllocator.DEFAULT);
        return context;
    }

    private ClientAuth clientAuth() {
        return switch (clientAuthType.orElse("")) {
            case "", "NoClientCert" -> ClientAuth.NONE;
            case "VerifyClientCertIfGiven" -> ClientAuth.OPTIONAL;
            case "RequireAndVerifyClientCert" -> ClientAuth.REQUIRE;
            default ->
                throw BadJsonException.isNot(
                        SECTION + ".client_auth_type",
                        "NoClientCert, VerifyClientCertIfGiven or RequireAndVerifyClientCert");
        };
    }

    private List<String> protocols() {
        int min = version("min_version", minVersion.orElse(VERSIONS.getFirst()));
        int max = version("max_version", maxVersion.orElse(VERSIONS.getLast()));
        if (max < min) {
            throw BadJsonException.isNot(SECTION + ".max_version", "at least min_version");
        }
        return PROTOCOLS.subList(min, max + 1);
    }

    private static int version(String name, String value) {
        if (!VERSIONS.contains(value)) {
            throw BadJsonException.isNot(SECTION + "." + name, "TLS12 or TLS13");
        }
        return VERSIONS.indexOf(value);
    }

    private static String pem(String name, Optional<String> inline, Optional<String> inFile) {
        if (inline.isPresent() && inFile.isPresent()) {
            throw BadJsonException.at(SECTION, "has both " + name + " and " + name + "_file: remove one");
        }
        return inline.or(() -> inFile)
                .orElseThrow(() -> BadJsonException.at(SECTION + "." + name + "_file", "is missing"));
    }
}
