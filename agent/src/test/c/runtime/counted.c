/* Makes steps of one descriptor until its standard input ends, and prints how many. */
#include <poll.h>
#include <stdio.h>
#include <ttcensus.h>

int main(void) {
    struct pollfd input = {.fd = 0, .events = POLLIN};
    long steps = 0;
    do {
        ttc_span span;
        ttc_begin(&span, ttc_key_of(0, "matmul", "mm", 32));
        ttc_end(&span);
        ttc_step(1);
        steps++;
    } while (poll(&input, 1, 5) == 0);
    printf("%ld\n", steps);
    return 0;
}
