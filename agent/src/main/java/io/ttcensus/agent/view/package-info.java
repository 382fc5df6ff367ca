/** Lays a report out for people and for other tools. A view computes no answer of its own. */
@NullMarked
package io.ttcensus.agent.view;

import org.jspecify.annotations.NullMarked;
