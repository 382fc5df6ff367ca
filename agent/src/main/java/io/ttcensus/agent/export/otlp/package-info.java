/** Pushes the meters to an OpenTelemetry collector. */
@NullMarked
package io.ttcensus.agent.export.otlp;

import org.jspecify.annotations.NullMarked;
