/** Where a census comes from. Each kind of source has a package below this one. */
@NullMarked
package io.ttcensus.agent.source;

import org.jspecify.annotations.NullMarked;
