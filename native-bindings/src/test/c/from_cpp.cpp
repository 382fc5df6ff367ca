// The header as a C++ program sees it.
#include <ttcensus.h>

int main() {
    int refusals = 1;
    auto submit = [](void *left, uint32_t) -> int {
        return (*static_cast<int *>(left))-- > 0 ? TTC_REFUSED : TTC_DONE;
    };
    auto rearm = [](void *) { return 0; };
    return ttc_submit(ttc_key_of(0, "gdn", "conv", 256), submit, rearm, &refusals, 3);
}
