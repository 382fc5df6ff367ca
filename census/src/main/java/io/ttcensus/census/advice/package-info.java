/** Changes that would make decode faster, and what each would save. */
@NullMarked
package io.ttcensus.census.advice;

import org.jspecify.annotations.NullMarked;
