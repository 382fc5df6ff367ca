/* Steps of two traces and a wait, through functions that have the names of libtt_metal's. One wait throws. */
#include <cstdio>
#include <stdexcept>
#include <unistd.h>

#define QUEUE "_ZN2tt8tt_metal11distributed18FDMeshCommandQueue"

void enqueue_trace() __asm__(QUEUE "13enqueue_traceERKNS_3stl10StrongTypeIjNS1_14MeshTraceIdTagEEEb");
void finish() __asm__(QUEUE "6finishENS_3stl4SpanE");
void finish_unlocked() __asm__(QUEUE "13finish_nolockENS_3stl4SpanE");
void event_synchronize() __asm__("_ZN2tt8tt_metal11distributed16EventSynchronizeERKNS1_9MeshEventE");

void enqueue_trace() {
    usleep(100);
}

void finish_unlocked() {
    static int calls;
    usleep(2000);
    if (++calls == 2) {
        throw std::runtime_error("the card is hung");
    }
}

void finish() {
    finish_unlocked();
}

void event_synchronize() {
    usleep(2000);
}

int main() {
    for (int step = 0; step < 9; step++) {
        enqueue_trace();
        enqueue_trace();
        try {
            (step % 3 == 0 ? finish : event_synchronize)();
        } catch (const std::runtime_error &error) {
            std::printf("caught: %s\n", error.what());
        }
    }
}
