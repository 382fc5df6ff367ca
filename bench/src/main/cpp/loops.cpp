/*
 * Loops of empty brackets, ours and the peers'. For each line "NAME COUNT" on its input it runs that loop and prints
 * its seconds. For the line "observed 0" it prints how many samples prometheus-cpp holds.
 */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "tracepoints.h"
#include "ttcensus.h"

#include <prometheus/family.h>
#include <prometheus/histogram.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <thread>

namespace {

using Histograms = prometheus::Family<prometheus::Histogram>;
using Bounds = prometheus::Histogram::BucketBoundaries;

double seconds() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

template <typename Body> double timed(long count, Body body) {
    const double start = seconds();
    for (long i = 0; i < count; i++) {
        body();
    }
    return seconds() - start;
}

double clock_pairs(long count) {
    timespec now{};
    return timed(count, [&] {
        clock_gettime(CLOCK_MONOTONIC, &now);
        clock_gettime(CLOCK_MONOTONIC, &now);
    });
}

void bracket(ttc_key key) {
    ttc_span span;
    ttc_begin(&span, key);
    ttc_end(&span);
}

double brackets(long count) {
    const ttc_key key = ttc_key_of(0, "eltwise", "add", 128);
    return timed(count, [key] { bracket(key); });
}

double brackets_by_name(long count) {
    return timed(count, [] { bracket(ttc_key_of(0, "eltwise", "add", 128)); });
}

/* Both start together, and the slower one counts. */
double on_two_threads(double (*loop)(long), long count) {
    std::atomic<int> waiting{2};
    auto together = [&] {
        for (waiting--; waiting > 0;) {
        }
        return loop(count);
    };
    double theirs = 0;
    std::thread other([&] { theirs = together(); });
    const double ours = together();
    other.join();
    return std::max(ours, theirs);
}

double tracepoints(long count) {
    return timed(count, [] {
        lttng_ust_tracepoint(ttbench, begin, 1);
        lttng_ust_tracepoint(ttbench, end, 1);
    });
}

/* The probe's own buckets: 1, 2, 5 from 1 µs to 10 s. */
Bounds bounds() {
    Bounds all;
    for (double decade = 1e-6; all.size() < 22; decade *= 10) {
        all.insert(all.end(), {decade, 2 * decade, 5 * decade});
    }
    all.resize(22);
    return all;
}

void observe(prometheus::Histogram &child) {
    const double start = seconds();
    child.Observe(seconds() - start);
}

void serve() {
    Histograms family("descriptor_seconds", "A peer", {});
    const Bounds buckets = bounds();
    auto by_labels = [&]() -> prometheus::Histogram & {
        return family.Add({{"family", "eltwise"}, {"function", "add"}, {"tiles", "128"}}, buckets);
    };
    prometheus::Histogram &child = by_labels();
    const std::map<std::string, std::function<double(long)>> loops = {
        {"clocks", clock_pairs},
        {"bracket", brackets},
        {"by-name", brackets_by_name},
        {"two-threads", [](long count) { return on_two_threads(brackets, count); }},
        {"two-threads-clocks", [](long count) { return on_two_threads(clock_pairs, count); }},
        {"lttng", tracepoints},
        {"cached", [&](long count) { return timed(count, [&] { observe(child); }); }},
        {"by-labels", [&](long count) { return timed(count, [&] { observe(by_labels()); }); }},
        {"observed", [&](long) { return static_cast<double>(child.Collect().histogram.sample_count); }},
    };
    std::cout.precision(17);
    std::string name;
    for (long count = 0; std::cin >> name >> count;) {
        std::cout << loops.at(name)(count) << std::endl;
    }
}

} // namespace

int main() {
    try {
        serve();
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
    return 0;
}
