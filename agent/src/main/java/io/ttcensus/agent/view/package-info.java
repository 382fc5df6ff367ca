/** A report laid out for people and for other tools. A view works out no answer of its own. */
@NullMarked
package io.ttcensus.agent.view;

import org.jspecify.annotations.NullMarked;
