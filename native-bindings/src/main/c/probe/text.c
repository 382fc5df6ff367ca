#include "text.h"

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
