/*
 * Makes the probe calls that standard input asks for, one a line, so that a test can say exactly what a decode does.
 * Words are separated by spaces; %XX in one is a byte, and the word NULL is a null pointer.
 *
 *   key DEVICE FAMILY FUNCTION TILES   the key for what follows     batched COPIES    its batched form
 *   described SPEC                     its described form           print-key
 *   variants FIRST COUNT BYTES         a microsecond in each of its variants with these numbers, padded, as specs
 *   record SECONDS COUNT               prints the last result       recovered SECONDS REARMS COUNT
 *   begin N | rearm N | end N | fail N | end-elsewhere N            on span number N
 *   step TOKENS | record-step TOKENS SECONDS | lost REASON COUNT | workload NAME CLOCK | depth FAMILY
 *   step-begin N | step-end N TOKENS CONTEXT WAITED | cancel N      untimed COUNT | fact NAME VALUE | into NAME CLOCK
 *   requests RUNNING QUEUED | delivery USERS SECONDS TOKENS FIRST | wait USERS DECODE PREFILL PROMPT_TOKENS
 *   submit OUTCOMES MAX_REARMS         letters: d done, r refused, f failed, x refused and the re-arm fails
 *   threads COUNT EACH SECONDS         at once; with SECONDS 0 they use the stopwatch
 *   one-by-one COUNT SECONDS           short threads, one sample each
 *   stopwatch COUNT MICROSECONDS       prints the seconds just inside and just outside the brackets
 *   fork LINES                         the child runs the next LINES lines, and the parent waits
 *   at START SECONDS REARMS | late-step TOKENS SECONDS CONTEXT AGE
 *   widths FIRST COUNT CHIPS THREADS SHARED    a microsecond in each width on each chip, from threads that live at
 *                                      once; with SHARED 1 each of them has one of the chips
 *   steps-together THREADS COUNT       each thread ends that many steps of one op at the same moments as the others;
 *                                      each has its own pace, and its every 16th step takes 2.5 times as long
 *   streams THREADS STEPS CHIPS WAY    each thread decodes by itself, with two ops of 1 ms in a step, on one of the
 *                                      chips. WAY is "ends" for ttc_step, or "marks" for a step's begin and end.
 *   repeat COUNT LINES                  obeys the next LINES lines COUNT times
 *   sleep SECONDS | say WORD | exec PROGRAM
 */
#include "ttcensus.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_WORDS = 6, MAX_SPANS = 64, MAX_THREADS = 64, LINE_BYTES = 8192, MAX_REPEATED = 256, SHORT_LINE_BYTES = 256 };

static char *words[MAX_WORDS];
static ttc_key key;
static ttc_span spans[MAX_SPANS];

static uint32_t number(int index) {
    return (uint32_t)strtoull(words[index], NULL, 10);
}

static double real(int index) {
    return strtod(words[index], NULL);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static char *unescape(char *word) {
    char *to = word;
    for (const char *from = word; *from != '\0'; to++) {
        if (*from == '%') {
            *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 3;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return strcmp(word, "NULL") == 0 ? NULL : word;
}

static int submit(void *context, uint32_t copies) {
    char outcome = *(*(const char **)context)++;
    printf("submit %u\n", copies);
    return outcome == 'd' ? TTC_DONE : outcome == 'f' ? 42 : TTC_REFUSED;
}

static int rearm(void *context) {
    puts("rearm");
    return (*(const char **)context)[-1] == 'x';
}

static void *record_many(void *unused) {
    double seconds = real(3);
    for (uint32_t left = number(2); left > 0; left--) {
        if (seconds > 0) {
            ttc_record(key, seconds);
        } else {
            ttc_span span;
            ttc_begin(&span, key);
            ttc_end(&span);
        }
    }
    return unused;
}

static void *record_one(void *unused) {
    ttc_record(key, real(2));
    return unused;
}

static void *end_span(void *unused) {
    ttc_end(&spans[number(1)]);
    return unused;
}

static void on_threads(uint32_t count, void *(*work)(void *)) {
    pthread_t threads[MAX_THREADS];
    for (uint32_t i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, work, NULL);
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}

static pthread_barrier_t all_done;
static _Atomic uint32_t started_threads;

static void *record_widths(void *unused) {
    uint32_t own = started_threads++ % number(3);
    for (uint32_t width = number(1); width < number(1) + number(2); width++) {
        for (uint32_t chip = number(5) ? own : 0; chip < (number(5) ? own + 1 : number(3)); chip++) {
            ttc_record(ttc_key_of(chip, "f", "g", width), 1e-6);
        }
    }
    pthread_barrier_wait(&all_done);
    return unused;
}

static void *end_steps_together(void *unused) {
    static _Atomic int threads;
    double usual = 0.01 * (1 << 2 * (threads++ % 4));
    for (uint32_t step = 1; step <= number(2); step++) {
        double seconds = usual * (step % 16 == 0 ? 2.5 : 1);
        ttc_record(key, seconds);
        pthread_barrier_wait(&all_done);
        ttc_record_step(1, seconds);
        pthread_barrier_wait(&all_done);
    }
    return unused;
}

static void *decode_alone(void *unused) {
    ttc_key own = ttc_key_of(started_threads++ % number(3), "f", "g", 1);
    int marks = strcmp(words[4], "marks") == 0;
    pthread_barrier_wait(&all_done);
    for (uint32_t left = number(2); left > 0; left--) {
        ttc_span step;
        if (marks) {
            ttc_step_begin(&step);
        }
        for (int op = 0; op < 2; op++) {
            ttc_span span;
            ttc_begin(&span, own);
            usleep(1000);
            ttc_end(&span);
        }
        marks ? ttc_step_end(&step, 1, -1, -1) : ttc_step(1);
    }
    return unused;
}

static void compare_stopwatches(void) {
    double inside = 0;
    double outside = 0;
    for (uint32_t left = number(1); left > 0; left--) {
        double before = now();
        ttc_begin(spans, key);
        double start = now();
        double end = start;
        while (end - start < real(2) / 1e6) {
            end = now();
        }
        ttc_end(spans);
        outside += now() - before;
        inside += end - start;
    }
    printf("%.9f %.9f\n", inside, outside);
}

static void record_variants(void) {
    static char spec[LINE_BYTES];
    for (uint32_t i = 0; i < number(2); i++) {
        snprintf(spec, sizeof spec, "%0*u", (int)number(3), number(1) + i);
        ttc_record(ttc_key_described(key, spec), 1e-6);
    }
}

static int is(const char *command) {
    return strcmp(words[0], command) == 0;
}

static void obey(void) {
    int result = 0;
    if (is("key")) {
        key = ttc_key_of(number(1), words[2], words[3], number(4));
    } else if (is("raw-key")) {
        key = number(1);
    } else if (is("batched")) {
        key = ttc_key_batched(key, number(1));
    } else if (is("described")) {
        key = ttc_key_described(key, words[1]);
    } else if (is("variants")) {
        record_variants();
    } else if (is("print-key")) {
        printf("%u\n", key);
    } else if (is("record") || is("recovered")) {
        for (uint32_t left = number(is("record") ? 2 : 3); left > 0; left--) {
            result = is("record") ? ttc_record(key, real(1)) : ttc_record_recovered(key, real(1), number(2));
        }
        printf("%d\n", result);
    } else if (is("at")) {
        ttc_record_at(key, real(1), real(2), number(3));
    } else if (is("late-step")) {
        ttc_record_late_step(number(1), real(2), real(3), real(4));
    } else if (is("widths") || is("steps-together")) {
        uint32_t threads = number(is("widths") ? 4 : 1);
        pthread_barrier_init(&all_done, NULL, threads);
        on_threads(threads, is("widths") ? record_widths : end_steps_together);
        pthread_barrier_destroy(&all_done);
    } else if (is("streams")) {
        pthread_barrier_init(&all_done, NULL, number(1));
        on_threads(number(1), decode_alone);
        pthread_barrier_destroy(&all_done);
    } else if (is("begin")) {
        ttc_begin(&spans[number(1)], key);
    } else if (is("rearm")) {
        ttc_rearm(&spans[number(1)]);
    } else if (is("end")) {
        ttc_end(&spans[number(1)]);
    } else if (is("fail")) {
        ttc_fail(&spans[number(1)]);
    } else if (is("end-elsewhere")) {
        on_threads(1, end_span);
    } else if (is("step")) {
        ttc_step(number(1));
    } else if (is("record-step")) {
        ttc_record_step(number(1), real(2));
    } else if (is("step-begin")) {
        ttc_step_begin(&spans[number(1)]);
    } else if (is("step-end")) {
        ttc_step_end(&spans[number(1)], number(2), real(3), real(4));
    } else if (is("requests")) {
        ttc_set_requests(number(1), number(2));
    } else if (is("delivery")) {
        ttc_record_delivery(number(1), real(2), number(3), number(4));
    } else if (is("wait")) {
        ttc_record_wait(number(1), number(1), real(2), real(3), 0, 0, number(4));
    } else if (is("cancel")) {
        ttc_cancel(&spans[number(1)]);
    } else if (is("untimed")) {
        printf("%d\n", ttc_record_untimed(key, number(1)));
    } else if (is("fact")) {
        printf("%d\n", ttc_set_fact(words[1], words[2]));
    } else if (is("into")) {
        printf("%d\n", ttc_record_into(words[1], words[2]));
    } else if (is("lost")) {
        ttc_record_lost(words[1], number(2));
    } else if (is("workload")) {
        printf("%d\n", ttc_set_workload(words[1], words[2]));
    } else if (is("depth")) {
        printf("%u\n", ttc_batch_depth(words[1]));
    } else if (is("submit")) {
        const char *outcomes = words[1];
        printf("%d\n", ttc_submit(key, submit, rearm, &outcomes, number(2)));
    } else if (is("threads")) {
        on_threads(number(1), record_many);
    } else if (is("one-by-one")) {
        for (uint32_t left = number(1); left > 0; left--) {
            on_threads(1, record_one);
        }
    } else if (is("stopwatch")) {
        compare_stopwatches();
    } else if (is("sleep")) {
        usleep((useconds_t)(real(1) * 1e6));
    } else if (is("say")) {
        puts(words[1]);
    } else if (is("exec")) {
        execlp(words[1], words[1], NULL);
    } else {
        abort();
    }
}

static void split(char *line) {
    for (int i = 0; i < MAX_WORDS; i++) {
        char *word = strsep(&line, " \n");
        words[i] = word == NULL ? NULL : unescape(word);
    }
}

static void repeat(uint32_t count, uint32_t lines) {
    static char kept[MAX_REPEATED][SHORT_LINE_BYTES];
    static char line[SHORT_LINE_BYTES];
    for (uint32_t i = 0; i < lines; i++) {
        if (i == MAX_REPEATED || fgets(kept[i], sizeof kept[i], stdin) == NULL) {
            abort();
        }
    }
    for (uint64_t i = 0; i < (uint64_t)count * lines; i++) {
        split(memcpy(line, kept[i % lines], sizeof line));
        if (words[0] != NULL) {
            obey();
        }
    }
}

int main(void) {
    static char line[LINE_BYTES];
    long child_lines = -1;
    setvbuf(stdin, NULL, _IONBF, 0); /* a child must leave the parent's lines unread */
    setvbuf(stdout, NULL, _IOLBF, 0);
    while (child_lines-- != 0 && fgets(line, sizeof line, stdin) != NULL) {
        split(line);
        int status = 0;
        errno = EDOM;
        if (words[0] == NULL) {
            return 1;
        }
        if (is("repeat")) {
            repeat(number(1), number(2));
            continue;
        }
        if (!is("fork")) {
            obey();
        } else if (fork() == 0) {
            child_lines = number(1);
        } else if (wait(&status) < 0 || status != 0) {
            return 1;
        }
        if (errno != EDOM && (is("key") || is("described") || is("begin") || is("end") || is("step"))) {
            fprintf(stderr, "%s changed errno\n", words[0]);
            return 1;
        }
    }
    if (child_lines == -1) {
        _exit(0);
    }
    return 0;
}
