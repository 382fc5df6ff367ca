/** Tables and sentences, as plain text, Markdown, CSV or folded stacks. */
@NullMarked
package io.ttcensus.agent.view.text;

import org.jspecify.annotations.NullMarked;
