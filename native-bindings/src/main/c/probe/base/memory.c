#include "base/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { SHARES_IN_LIMIT = 8, POOL_BYTES = 128 << 10, LARGE_BYTES = POOL_BYTES / 8 };

/* It starts with an allowance for the library's code and data. */
static size_t claimed_bytes = 512 << 10;

static char *pool;
static size_t pool_used = POOL_BYTES;

static bool fits(size_t bytes, size_t shares) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) != 0 || claimed_bytes + bytes <= limit.rlim_cur / shares;
}

bool ttci_claim_address_space(size_t bytes) {
    if (!fits(bytes, SHARES_IN_LIMIT)) {
        errno = ENOMEM;
        return false;
    }
    claimed_bytes += bytes;
    return true;
}

void ttci_return_address_space(size_t bytes) {
    claimed_bytes -= bytes;
}

bool ttci_has_spare_address_space(size_t bytes) {
    return fits(bytes, (size_t)2 * SHARES_IN_LIMIT);
}

static void *map(size_t bytes) {
    if (!ttci_claim_address_space(bytes)) {
        return NULL;
    }
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) {
        ttci_return_address_space(bytes);
        return NULL;
    }
    return block;
}

void *ttci_allocate(size_t bytes) {
    if (bytes >= LARGE_BYTES) {
        return map(bytes);
    }
    size_t alignment = bytes % CACHE_LINE_BYTES == 0 ? CACHE_LINE_BYTES : _Alignof(max_align_t);
    size_t start = (pool_used + alignment - 1) / alignment * alignment;
    if (start + bytes > POOL_BYTES) {
        char *next = map(POOL_BYTES);
        if (next == NULL) {
            return NULL;
        }
        pool = next;
        start = 0;
    }
    pool_used = start + bytes;
    return pool + start;
}

void ttci_free(void *block, size_t bytes) {
    if (block != NULL && bytes >= LARGE_BYTES) {
        munmap(block, bytes);
        ttci_return_address_space(bytes);
    }
}
