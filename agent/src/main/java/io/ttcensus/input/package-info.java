/** Opens the files that users name, and words what is wrong with them. */
@NullMarked
package io.ttcensus.input;

import org.jspecify.annotations.NullMarked;
