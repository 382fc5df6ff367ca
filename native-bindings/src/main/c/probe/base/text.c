#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool ttci_list_allows(const char *list, const char *name) {
    if (list == NULL) {
        return true;
    }
    size_t length = name == NULL ? 0 : strlen(name);
    while (length > 0 && *list != '\0') {
        size_t element = strcspn(list, ",");
        if (element == length && memcmp(list, name, length) == 0) {
            return true;
        }
        list += element + (list[element] == ',');
    }
    return false;
}

uint32_t ttci_truncated_length(const char *name, uint32_t max_bytes) {
    uint32_t length = (uint32_t)strnlen(name, max_bytes);
    /* A character has at most three continuation bytes. More of them are not UTF-8, and may be cut anywhere. */
    for (int back = 0; back < 3 && length > 1 && (name[length] & 0xC0) == 0x80; back++) {
        length--;
    }
    return length;
}

void ttci_shorten(const char *name, char *into, size_t size) {
    enum { TAIL_BYTES = 16, MARK_BYTES = sizeof "~0123456789abcdef~" };
    size_t length = strlen(name);
    if (length < size) {
        memcpy(into, name, length + 1);
        return;
    }
    uint64_t hash = 0xCBF29CE484222325ULL; /* FNV-1a */
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)name[i]) * 0x100000001B3ULL;
    }
    const char *tail = name + length - TAIL_BYTES;
    while ((*tail & 0xC0) == 0x80) {
        tail++;
    }
    int head = (int)ttci_truncated_length(name, (uint32_t)(size - TAIL_BYTES - MARK_BYTES));
    snprintf(into, size, "%.*s~%016" PRIx64 "~%s", head, name, hash, tail);
}
