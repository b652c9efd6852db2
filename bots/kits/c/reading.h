// What the two games share in reading their types from JSON and from text.
#pragma once

#include <string.h>

#include "json.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum { MAX_SEATS = 4 };
enum { NONE = -1 };  // What a seat, a side or a count is where the view has null.

// Numbers by seat or by side, or a list of seats.
typedef struct {
    int count;
    int at[MAX_SEATS];
} Ints;

// Add an item to a list, which is any struct with a `count` and an array `at`.
#define APPEND(list, ...)                                                       \
    do {                                                                        \
        if ((list).count == LENGTH((list).at)) fail("the list is full", #list); \
        (list).at[(list).count++] = (__VA_ARGS__);                              \
    } while (0)

static inline int read_int(const Json *json, int if_null) {
    return json->type == JSON_NULL ? if_null : (int)json->number;
}

static inline Ints read_ints(const Json *json) {
    Ints numbers = {0};
    JSON_EACH(item, json) APPEND(numbers, read_int(item, 0));
    return numbers;
}

// Return the place among `names` of the word that a text has before any colon.
static inline int place_of(const char *const *names, int count, const char *text) {
    const size_t length = strcspn(text, ":");
    for (int place = 0; place < count; place++) {
        if (strlen(names[place]) == length && strncmp(names[place], text, length) == 0) return place;
    }
    fail("unknown name", text);
}

static inline int place_of_letter(const char *letters, char letter) {
    const char *found = letter ? strchr(letters, letter) : NULL;
    if (!found) fail("a card's letter is not one of", letters);
    return (int)(found - letters);
}

// Loop over the cards that follow the colon in a move such as "7D:3B+4K". `card` points at each one's text.
#define EACH_LISTED_CARD(card, move) \
    for (const char *card = strchr(move, ':'); card && *++card; card = strchr(card, '+'))
