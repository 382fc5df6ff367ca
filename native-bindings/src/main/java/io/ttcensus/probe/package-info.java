/** The probe for Java programs. This package is the project's only public Java API. */
@NullMarked
package io.ttcensus.probe;

import org.jspecify.annotations.NullMarked;
