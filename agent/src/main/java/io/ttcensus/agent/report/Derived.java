package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks answers, which are written among their holder's own fields. A reader works them out afresh from the counts. */
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonUnwrapped
@JsonProperty(access = JsonProperty.Access.READ_ONLY)
@interface Derived {}
