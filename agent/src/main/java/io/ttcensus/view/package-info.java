/** Reports laid out for people and for other tools. */
@NullMarked
package io.ttcensus.view;

import org.jspecify.annotations.NullMarked;
