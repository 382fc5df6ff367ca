/*
 * A decode loop that knows nothing of ttcensus. It answers each line of input with "done":
 *   t N   decodes N tokens, each on two lasting threads and one new one
 *   b N   starts N threads that go on submitting, each time from a new thread
 *   p N   makes N calls that take no time
 *   j N   submits once with no name, and leaves N calls by longjmp
 * Before each answer it prints, on stderr, its own timing of each width of "add" in the last batch of tokens. It ends
 * by printing a checksum, with the exit status in its first argument.
 */
#include "card.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LASTING = 2, WIDTHS = 3, WIDTH_STEP = 8 };

static pthread_barrier_t turn;
static _Atomic uint64_t checksum;
static _Atomic int64_t add_nanos[WIDTHS];
static jmp_buf escape;

static void require(bool sound) {
    if (!sound) {
        abort();
    }
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int submit_with_one_replay(const char *function, bool refuse_replay, uint64_t *sum) {
    require(card_submit(function, 4, true, sum) == -1);
    card_rearm();
    return card_submit(function, 4, refuse_replay, sum);
}

static void *decode_layer(void *unused) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < WIDTHS; i++) {
        int64_t start = now();
        require(card_submit("add", WIDTH_STEP * (i + 1), false, &sum) == 0);
        add_nanos[i] += now() - start;
    }
    require(submit_with_one_replay("mul", false, &sum) == 0);
    require(submit_with_one_replay("exp", true, &sum) == -1);
    require(card_replaying(7, 0, 1, 1, &sum, 0, 2));
    require(card_replaying(7, 2, 1, 1, &sum, 0, 2));
    require(card_replaying(7, 0, 4, 1, &sum, 0, 2));
    checksum += sum;
    return unused;
}

static void *lasting(void *unused) {
    for (;;) {
        pthread_barrier_wait(&turn);
        decode_layer(unused);
        pthread_barrier_wait(&turn);
    }
}

static pthread_t start(void *(*body)(void *)) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, body, NULL) == 0);
    return thread;
}

static void *poke_once(void *unused) {
    require(card_poke(5) == 5);
    nanosleep(&(struct timespec){0, 1000000}, NULL);
    return unused;
}

static void *background(void *unused) {
    while (pthread_join(start(poke_once), NULL) == 0) {
    }
    return unused;
}

static void token_done(void) {
    checksum = checksum * 3;
}

static void decode_token(void) {
    pthread_t passing = start(decode_layer);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    pthread_join(passing, NULL);
    token_done();
}

static void leaping_submit(bool leap) {
    if (leap) {
        longjmp(escape, 1);
    }
}

static void leap_once(bool leap) {
    if (setjmp(escape) == 0) {
        leaping_submit(leap);
    }
}

static void obey(char command, long count) {
    for (long i = 0; i < count; i++) {
        switch (command) {
        case 't':
            decode_token();
            break;
        case 'b':
            start(background);
            break;
        case 'p':
            checksum += (uint64_t)card_poke(1);
            break;
        default:
            leap_once(true);
        }
    }
    if (command == 'j') {
        uint64_t sum = 0;
        leap_once(false);
        require(card_submit(NULL, 1, false, &sum) == 0);
    }
}

int main(int count, char **arguments) {
    checksum += (uint64_t)card_poke(1);
    pthread_barrier_init(&turn, NULL, LASTING + 1);
    for (int i = 0; i < LASTING; i++) {
        start(lasting);
    }
    for (char line[32]; fgets(line, sizeof line, stdin) != NULL;) {
        for (int i = 0; line[0] == 't' && i < WIDTHS; i++) {
            add_nanos[i] = 0;
        }
        obey(line[0], strtol(line + 1, NULL, 10));
        fprintf(stderr, "%lld %lld %lld\n", (long long)add_nanos[0], (long long)add_nanos[1], (long long)add_nanos[2]);
        puts("done");
        fflush(stdout);
    }
    printf("checksum %llu\n", (unsigned long long)checksum);
    return count > 1 ? (int)strtol(arguments[1], NULL, 10) : 0;
}
