// The header as a C++ program sees it.
#include <ttcensus.h>

#include <thread>

int main() {
    ttc_key conv = ttc_key_of(0, "gdn", "conv", 256);
    auto rearm = [](void *) { return 0; };
    try {
        ttc_submit(
            conv, [](void *, uint32_t) -> int { throw 1; }, rearm, nullptr, 3);
    } catch (int) {
        ttc_step(1);
    }
    // Another thread's step is no start for this one's, nor this one's for it.
    std::thread([] { ttc_step(10); }).join();
    ttc_step(100);
    ttc_step(1000);

    int refusals = 1;
    auto submit = [](void *left, uint32_t) -> int {
        return (*static_cast<int *>(left))-- > 0 ? TTC_REFUSED : TTC_DONE;
    };
    return ttc_submit(conv, submit, rearm, &refusals, 3);
}
