/*
 * Programs that use the probe under a constraint. The first argument names one. Link it with
 * -Wl,--wrap=pthread_mutex_lock,--wrap=mremap, so that it can count the probe's locks and refuse its mappings.
 */
#include "ttcensus.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEYS = 1000, THREADS = 8 };

static atomic_int locks;

int __real_pthread_mutex_lock(pthread_mutex_t *mutex);

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    locks++;
    return __real_pthread_mutex_lock(mutex);
}

static bool refuses_mremap;

void *__real_mremap(void *address, size_t old_bytes, size_t new_bytes, int flags);

void *__wrap_mremap(void *address, size_t old_bytes, size_t new_bytes, int flags) {
    if (refuses_mremap) {
        errno = EINVAL;
        return MAP_FAILED;
    }
    return __real_mremap(address, old_bytes, new_bytes, flags);
}

static long status_kilobytes(const char *field) {
    static char text[8192];
    int file = open("/proc/self/status", O_RDONLY);
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length < 0 ? 0 : length] = '\0';
    return strtol(strstr(text, field) + strlen(field), NULL, 10);
}

static void decode(int tokens, uint32_t widths) {
    for (int token = 0; token < tokens; token++) {
        for (uint32_t tiles = 1; tiles <= widths; tiles++) {
            ttc_span span;
            ttc_begin(&span, ttc_key_of(0, "f", "g", tiles));
            ttc_end(&span);
        }
        ttc_step(1);
    }
}

/* Prints the kilobytes that the probe adds to the locked memory. */
static int lock_memory(bool probe_first) {
    if (mlockall(MCL_CURRENT) != 0) {
        return 77;
    }
    long before = status_kilobytes("VmLck:");
    decode(probe_first ? 100 : 0, 10);
    if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0) {
        return 1;
    }
    decode(100, 10);
    printf("%ld\n", status_kilobytes("VmLck:") - before);
    return 0;
}

static pthread_barrier_t all_started;

static void *flood(void *chip) {
    pthread_barrier_wait(&all_started);
    pthread_barrier_wait(&all_started);
    for (uint32_t i = 0; i < 40000; i++) {
        ttc_record(ttc_key_of((uint32_t)(uintptr_t)chip * 10 + i % 10, "f", "g", 1 + i / 10), 1e-6);
    }
    ttc_step(1);
    pthread_barrier_wait(&all_started);
    return NULL;
}

/* Threads that never call malloc record all that they can. Prints the kilobytes of address space that this takes. */
static int limit_address_space(rlim_t megabytes) {
    setrlimit(RLIMIT_AS, &(struct rlimit){megabytes << 20, megabytes << 20});
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 << 10);
    pthread_barrier_init(&all_started, NULL, THREADS + 1);
    for (uintptr_t chip = 0; chip < THREADS; chip++) {
        pthread_t thread;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        pthread_create(&thread, &small_stack, flood, (void *)chip);
    }
    pthread_barrier_wait(&all_started);
    long before = status_kilobytes("VmSize:");
    pthread_barrier_wait(&all_started);
    pthread_barrier_wait(&all_started);
    long taken = status_kilobytes("VmSize:") - before;
    void *volatile most = malloc((megabytes << 20) / 512 * 400);
    printf("%ld\n", taken);
    bool succeeded = most != NULL;
    free(most);
    return !succeeded;
}

/* Prints the locks that are taken by each key's first replay and failure, after different predecessors. */
static int replay_every_key(void) {
    ttc_key keys[KEYS];
    for (uint32_t i = 0; i < KEYS; i++) {
        ttc_record(keys[i] = ttc_key_of(0, "f", "g", i + 1), 1e-6);
    }
    int before = locks;
    for (int i = 0; i < KEYS; i++) {
        ttc_span span;
        ttc_begin(&span, keys[i]);
        ttc_rearm(&span);
        ttc_end(&span);
        ttc_record_recovered(keys[i], 1e-3, 1);
        ttc_begin(&span, keys[i]);
        ttc_fail(&span);
    }
    printf("%d %d\n", before > 0, locks - before);
    return 0;
}

/* Ten samples without a free file descriptor, and then ten with one: `then` is "wait", "fork" or "exit". */
static int use_all_descriptors(const char *then) {
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){16, 16});
    while (dup(0) >= 0) {
    }
    decode(1, 10);
    for (int file = 3; file < 16; file++) {
        close(file);
    }
    if (strcmp(then, "wait") == 0) {
        usleep(1100000);
        decode(1, 10);
    } else if (strcmp(then, "fork") == 0 && fork() == 0) {
        decode(1, 10);
    } else {
        wait(NULL);
    }
    return 0;
}

static ttc_span left_open;
static ttc_span step_left_open;

static void *wait_in_bracket(void *unused) {
    ttc_step_begin(&step_left_open);
    ttc_begin(&left_open, ttc_key_of(0, "f", "cancelled", 1));
    pthread_barrier_wait(&all_started);
    pause();
    return unused;
}

static void *begin_another(void *span) {
    ttc_begin(span, ttc_key_of(0, "f", "open", 1));
    pthread_barrier_wait(&all_started);
    pause();
    return NULL;
}

static void say_and_wait(const char *word) {
    puts(word);
    fflush(stdout);
    getchar();
}

static int cancel_thread(void) {
    pthread_t thread;
    pthread_barrier_init(&all_started, NULL, 2);
    pthread_create(&thread, NULL, wait_in_bracket, NULL);
    pthread_barrier_wait(&all_started);
    say_and_wait("open");
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    say_and_wait("cancelled");
    static ttc_span other;
    pthread_create(&thread, NULL, begin_another, &other);
    pthread_barrier_wait(&all_started);
    ttc_end(&left_open);
    ttc_step_end(&step_left_open, 1, -1, -1);
    say_and_wait("ended");
    return 0;
}

int main(int count, char **words) {
    const char *name = words[1];
    const char *detail = count > 2 ? words[2] : "";
    if (strcmp(name, "mlockall") == 0) {
        return lock_memory(strcmp(detail, "after") == 0);
    }
    if (strcmp(name, "address-space") == 0) {
        return limit_address_space(strtoul(detail, NULL, 10));
    }
    if (strcmp(name, "refused") == 0) {
        refuses_mremap = strcmp(detail, "mremap") == 0;
        /* An eighth of this holds the segment's first pages, and no thread's state. */
        setrlimit(RLIMIT_AS, &(struct rlimit){refuses_mremap ? 1 << 30 : 6 << 20, 1 << 30});
        decode(1, KEYS);
        return 0;
    }
    if (strcmp(name, "descriptors") == 0) {
        return use_all_descriptors(detail);
    }
    return strcmp(name, "replays") == 0 ? replay_every_key() : cancel_thread();
}
