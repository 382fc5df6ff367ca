/** The HTTP server, on Netty. */
@NullMarked
package io.ttcensus.agent.http;

import org.jspecify.annotations.NullMarked;
