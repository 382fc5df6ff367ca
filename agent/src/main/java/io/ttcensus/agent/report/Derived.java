package io.ttcensus.agent.report;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks answers, which are written among the fields of the enclosing object. A reader recomputes them from the counts. */
@Retention(RetentionPolicy.RUNTIME)
@JacksonAnnotationsInside
@JsonUnwrapped
@JsonProperty(access = JsonProperty.Access.READ_ONLY)
@interface Derived {}
