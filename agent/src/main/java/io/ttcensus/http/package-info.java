/** The HTTP server, on Netty. */
@NullMarked
package io.ttcensus.http;

import org.jspecify.annotations.NullMarked;
