/** The web page: one document that shows a JSON report, which it either holds or fetches from the agent. */
@NullMarked
package io.ttcensus.agent.view.page;

import org.jspecify.annotations.NullMarked;
