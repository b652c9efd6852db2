// All of JSON, with no dependency, so that the bot also builds in a league's sandbox, which has no network.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { JSON_NULL, JSON_FLAG, JSON_NUMBER, JSON_TEXT, JSON_LIST, JSON_OBJECT } JsonType;

typedef struct Json {
    JsonType type;
    double number;       // A flag is 0 or 1.
    const char *text;    // In UTF-8.
    const char *key;     // Its name, if it is a field of an object.
    struct Json *first;  // The first item of a list, or field of an object.
    struct Json *next;
} Json;

// Loop over the items of a list, or the fields of an object. Null has none.
#define JSON_EACH(item, json) for (const Json *item = (json)->first; item; item = item->next)

static inline _Noreturn void fail(const char *problem, const char *detail) {
    fprintf(stderr, "%s: %s\n", problem, detail);
    exit(1);
}

// A missing field is null.
static inline const Json *json_get(const Json *object, const char *key) {
    static const Json missing;
    JSON_EACH(field, object) {
        if (strcmp(field->key, key) == 0) return field;
    }
    return &missing;
}

// Skip spaces, and then `word` if it comes next.
static inline bool json_take(char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

static inline void json_expect(char **at, const char *word) {
    if (!json_take(at, word)) fail("bad JSON at", *at);
}

static inline unsigned json_read_unit(char **at) {
    json_expect(at, "\\u");
    if (strspn(*at, "0123456789abcdefABCDEF") < 4) fail("bad JSON at", *at);
    char digits[5] = {0};
    memcpy(digits, *at, 4);
    *at += 4;
    return strtoul(digits, NULL, 16);
}

// The text is decoded where it stands, since no escape is shorter than what it stands for.
static inline const char *json_read_text(char **at) {
    static const char escapes[] = "\"\\/bfnrt";
    json_expect(at, "\"");
    char *text = *at;
    char *end = text;
    while (**at != '"') {
        if (!**at) fail("bad JSON", "a text has no end");
        if (**at != '\\') {
            *end++ = *(*at)++;
        } else if ((*at)[1] == 'u') {
            unsigned code = json_read_unit(at);
            if (code >> 10 == 0xD800 >> 10) code = 0x10000 + ((code & 0x3FF) << 10) + (json_read_unit(at) & 0x3FF);
            int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);  // Bytes of UTF-8 after the first.
            *end++ = (char)((more ? 0xFF80 >> more : 0) | code >> 6 * more);
            while (more--) *end++ = (char)(0x80 | (code >> 6 * more & 0x3F));
        } else {
            const char *escape = strchr(escapes, (*at)[1]);
            if (!escape || !*escape) fail("bad JSON at", *at);
            *end++ = "\"\\/\b\f\n\r\t"[escape - escapes];
            *at += 2;
        }
    }
    ++*at;
    *end = '\0';
    return text;
}

static inline Json *json_read(char **at);

static inline void json_read_items(char **at, Json *parent, JsonType type) {
    parent->type = type;
    for (Json **link = &parent->first; !json_take(at, type == JSON_LIST ? "]" : "}"); link = &(*link)->next) {
        if (parent->first) json_expect(at, ",");
        const char *key = type == JSON_OBJECT ? json_read_text(at) : "";
        if (type == JSON_OBJECT) json_expect(at, ":");
        *link = json_read(at);
        (*link)->key = key;
    }
}

static inline Json *json_read(char **at) {
    Json *json = calloc(1, sizeof *json);
    if (!json) fail("out of memory", "reading JSON");
    if (json_take(at, "[")) {
        json_read_items(at, json, JSON_LIST);
    } else if (json_take(at, "{")) {
        json_read_items(at, json, JSON_OBJECT);
    } else if (**at == '"') {
        *json = (Json){.type = JSON_TEXT, .text = json_read_text(at)};
    } else if (json_take(at, "true")) {
        *json = (Json){.type = JSON_FLAG, .number = 1};
    } else if (json_take(at, "false")) {
        json->type = JSON_FLAG;
    } else if (!json_take(at, "null")) {
        const char *start = *at;
        *json = (Json){.type = JSON_NUMBER, .number = strtod(start, at)};
        if (*at == start) fail("bad JSON at", start);
    }
    return json;
}

// The result points into `source`, which is overwritten and must outlive it. Release it with `json_free`.
static inline Json *json_parse(char *source) { return json_read(&source); }

static inline void json_free(Json *json) {
    while (json) {
        Json *next = json->next;
        json_free(json->first);
        free(json);
        json = next;
    }
}

// Print the inside of a JSON string, without its quotes.
static inline void json_print_escaped(const char *text) {
    for (; *text; text++) {
        const unsigned char byte = *text;
        if (byte < 0x20 || byte == '"' || byte == '\\') printf("\\u%04x", byte);
        else putchar(byte);
    }
}
