/** Pushes the meters to an OpenTelemetry collector. */
@NullMarked
package io.ttcensus.otlp;

import org.jspecify.annotations.NullMarked;
