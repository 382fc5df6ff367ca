/** The C library calls that Java lacks, through FFM. A failure is an exception that names the errno. */
@NullMarked
package io.ttcensus.bindings.posix;

import org.jspecify.annotations.NullMarked;
