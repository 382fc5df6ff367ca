/** TLS, client certificates and basic authentication, from a file in the Prometheus exporter-toolkit's format. */
@NullMarked
package io.ttcensus.agent.http.security;

import org.jspecify.annotations.NullMarked;
