/* Steps of two traces and a wait, through functions that have the names of libtt_metal's. */
#include <unistd.h>

#define QUEUE "_ZN2tt8tt_metal11distributed18FDMeshCommandQueue"

void enqueue_trace(void) __asm__(QUEUE "13enqueue_traceERKNS_3stl10StrongTypeIjNS1_14MeshTraceIdTagEEEb");
void finish(void) __asm__(QUEUE "6finishENS_3stl4SpanE");
void finish_unlocked(void) __asm__(QUEUE "13finish_nolockENS_3stl4SpanE");
void event_synchronize(void) __asm__("_ZN2tt8tt_metal11distributed16EventSynchronizeERKNS1_9MeshEventE");

void enqueue_trace(void) {
    usleep(100);
}

void finish_unlocked(void) {
    usleep(2000);
}

void finish(void) {
    finish_unlocked();
}

void event_synchronize(void) {
    usleep(2000);
}

int main(void) {
    for (int step = 0; step < 9; step++) {
        enqueue_trace();
        enqueue_trace();
        (step % 3 == 0 ? finish : event_synchronize)();
    }
}
