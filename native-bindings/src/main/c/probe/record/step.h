/* A step that has ended. Each public call that ends a step fills one in from what it knows. */
#pragma once

#include "base/compiler.h"

/* How much of a step's time was spent in descriptors. */
struct busy_time {
    uint64_t nanos;
    uint64_t first_start_nanos; /* of its first bracket, or 0 when no start is known */
    bool is_known;
    bool has_helpers; /* threads that end no steps ran ops meanwhile, which may belong to this stream */
};

struct thread_rows;

/* Moments are on CLOCK_MONOTONIC. */
struct step {
    uint32_t tokens;
    bool is_timed;
    uint64_t nanos;
    uint64_t start_nanos;        /* 0 for a step that was timed elsewhere */
    uint64_t work_start_nanos;   /* the same without the pause before it */
    uint64_t period_start_nanos; /* from when it extends the current decode period, or 0 if it does not */
    uint64_t idle_nanos;         /* the pause before it, if that was taken for idle only because it was long */
    uint64_t ops_since_nanos;    /* ops that ended before this are not its own */
    uint64_t age_nanos;          /* how long ago a late step ended */
    struct busy_time busy;
    bool has_context;
    double context;
    bool has_waited;
    uint64_t waited_nanos;
    uint64_t cpu_watched_nanos; /* the time of this and earlier steps that the next figure covers */
    uint64_t cpu_wait_nanos;
    const struct thread_rows *stream; /* the thread that ran all of its ops, or NULL if any may have */
    bool is_task;                     /* it belongs to a task that moves between threads, so its ops are not known */
    bool is_late;                     /* it was counted earlier, and its ops have now been recorded */
    bool is_on_host;                  /* its time includes the host's scheduling */
    bool lacks_ops;                   /* some of its ops were lost or not timed */
    bool may_be_idle;                 /* it is long, and most of it may be a pause between requests */
};
