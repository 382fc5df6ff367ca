/** The census as JSON, which reports and the saved state share. */
@NullMarked
package io.ttcensus.json;

import org.jspecify.annotations.NullMarked;
