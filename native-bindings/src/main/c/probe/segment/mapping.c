#include "segment/mapping.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Each piece adds a quarter to its area, so this many hold the largest file. */
enum { MAX_PIECES = 48, MIN_PIECE_BYTES = 256 << 10, SMALLEST_PAGE_BYTES = 4096 };

/* A piece begins in the last page of the one before, so that a record never straddles two. */
struct piece {
    size_t offset;
    size_t bytes;
    char *address;
    char *copy; /* the same part of another file, while the segment moves there; otherwise NULL */
};

static struct mapped_area {
    _Atomic int count;
    size_t end;
    size_t reserved_until;
    struct piece pieces[MAX_PIECES];
} areas[AREAS];

void *ttci_at(size_t offset) {
    bool is_step_page =
        load_acquire(&areas[AREA_STEP_PAGES].count) > 0 && offset >= areas[AREA_STEP_PAGES].pieces[0].offset;
    const struct mapped_area *area = &areas[is_step_page ? AREA_STEP_PAGES : AREA_RECORDS];
    int index = load_acquire(&area->count) - 1;
    while (index > 0 && area->pieces[index].offset > offset) {
        index--;
    }
    return area->pieces[index].address + (offset - area->pieces[index].offset);
}

uint32_t ttci_offset(const void *record) {
    const struct piece *piece = areas[AREA_RECORDS].pieces;
    while ((uintptr_t)record - (uintptr_t)piece->address >= piece->bytes) {
        piece++;
    }
    return (uint32_t)(piece->offset + ((uintptr_t)record - (uintptr_t)piece->address));
}

static size_t page_start(size_t offset) {
    return offset - offset % (size_t)getpagesize();
}

static bool add_piece(struct mapped_area *area, struct piece piece) {
    if (piece.address == MAP_FAILED) {
        ttci_return_address_space(piece.bytes);
        return false;
    }
    int count = load_relaxed(&area->count);
    area->pieces[count] = piece;
    store_release(&area->count, count + 1);
    return madvise(piece.address, piece.bytes, MADV_DONTFORK) == 0;
}

bool ttci_map_area(enum area area, int file, size_t start, size_t end) {
    areas[area].end = end;
    areas[area].reserved_until = start;
    struct piece piece = {page_start(start), (size_t)getpagesize(), NULL, NULL};
    if (!ttci_claim_address_space(piece.bytes)) {
        return false;
    }
    piece.address = mmap(NULL, piece.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)piece.offset);
    return add_piece(&areas[area], piece);
}

/* With an old size of 0, mremap maps the same file again from that page on, so no file descriptor is needed. */
static bool extend(struct mapped_area *area, size_t from, size_t until) {
    int count = load_relaxed(&area->count);
    const struct piece *last = &area->pieces[count - 1];
    size_t mapped_until = last->offset + last->bytes;
    if (until <= mapped_until) {
        return true;
    }
    size_t start = page_start(min_of(from, mapped_until - 1));
    size_t wanted = start + max_of(MIN_PIECE_BYTES, (start - area->pieces[0].offset) / 4);
    size_t end = page_start(max_of(until, min_of(wanted, area->end)) + (size_t)getpagesize() - 1);
    struct piece piece = {start, end - start, NULL, NULL};
    if (count == MAX_PIECES || !ttci_claim_address_space(piece.bytes)) {
        errno = ENOMEM;
        return false;
    }
    piece.address = mremap(last->address + (start - last->offset), 0, piece.bytes, MREMAP_MAYMOVE);
    return add_piece(area, piece);
}

/*
 * A store to a page that the filesystem has no space for raises SIGBUS. So the kernel makes the first store to each
 * page, where it is only an error. Unlike fallocate this needs no file descriptor, and unlike MADV_POPULATE_WRITE no
 * new kernel.
 */
bool ttci_reserve(enum area area, size_t from, size_t until) {
    if (!extend(&areas[area], from, until)) {
        return false;
    }
    for (size_t *next = &areas[area].reserved_until; *next < until; *next += SMALLEST_PAGE_BYTES) {
        void *page = ttci_at(*next);
        if (syscall(SYS_clock_gettime, CLOCK_MONOTONIC, page) != 0) {
            errno = ENOSPC;
            return false;
        }
        memset(page, 0, sizeof(struct timespec));
    }
    return true;
}

/* Written and not stored, so that a full filesystem is an error. Holes stay holes. */
static bool copy_piece(const struct mapped_area *area, struct piece *piece, int file) {
    size_t until = min_of(piece->offset + piece->bytes, area->reserved_until);
    for (size_t at = piece->offset; at < until;) {
        ssize_t written = pwrite(file, piece->address + (at - piece->offset), until - at, (off_t)at);
        if (written <= 0) {
            return false;
        }
        at += (size_t)written;
    }
    char *copy = mmap(NULL, piece->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)piece->offset);
    piece->copy = copy == MAP_FAILED ? NULL : copy;
    return piece->copy != NULL && madvise(copy, piece->bytes, MADV_DONTFORK) == 0;
}

bool ttci_copy_areas(int file) {
    for (struct mapped_area *area = areas; area < areas + AREAS; area++) {
        for (int index = 0; index < load_relaxed(&area->count); index++) {
            if (!copy_piece(area, &area->pieces[index], file)) {
                return false;
            }
        }
    }
    return true;
}

/* Whatever could fail has been done, and mremap replaces a piece in one step, so other threads may go on reading. */
void ttci_finish_copy(bool is_wanted) {
    int error = errno;
    for (struct mapped_area *area = areas; area < areas + AREAS; area++) {
        for (struct piece *piece = area->pieces; piece < area->pieces + load_relaxed(&area->count); piece++) {
            if (is_wanted) {
                mremap(piece->copy, piece->bytes, piece->bytes, MREMAP_MAYMOVE | MREMAP_FIXED, piece->address);
            } else if (piece->copy != NULL) {
                munmap(piece->copy, piece->bytes);
            }
            piece->copy = NULL;
        }
    }
    errno = error;
}

static void drop_pieces(bool are_mapped) {
    for (struct mapped_area *area = areas; area < areas + AREAS; area++) {
        for (int index = atomic_exchange(&area->count, 0) - 1; index >= 0; index--) {
            if (are_mapped) {
                munmap(area->pieces[index].address, area->pieces[index].bytes);
            }
            ttci_return_address_space(area->pieces[index].bytes);
        }
    }
}

void ttci_unmap_areas(void) {
    drop_pieces(true);
}

void ttci_forget_areas(void) {
    drop_pieces(false);
}
