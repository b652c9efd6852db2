// The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "reading.h"

// A request for a move. Its pointers last until `choose` returns.
typedef struct {
    long long match;  // Identifies the match. One process plays many at once.
    int deal;
    int seat;
    int seed;
    int time_ms;
    int bank_ms;         // What is left of the time bank, or 0 if the run has none.
    const Json *view;    // Read it with `skopa_view` or `preferans_view`.
    const char **legal;  // Read each with `skopa_move` or `preferans_move`.
    int legal_count;
    const Json *rules;    // Every option of the game, such as json_get(ask->rules, "players")->number.
    const Json *options;  // The bot's own options.
    const Json *request;  // The request as it came, for any other field.
} Ask;

// The texts are in UTF-8, which has up to 4 bytes to a character.
typedef struct {
    char name[4 * 32 + 1];
    double value;
} Stat;

// Make one with `skopa_choice` or `preferans_choice`.
typedef struct {
    char move[4 * 41];
    char note[4 * 200 + 1];
    Stat stats[8];
    int stat_count;
} Choice;

typedef struct {
    const char *game;
    Choice (*choose)(const Ask *ask);
} Player;

// A choice holds 8 stats. Any more are left out, and so are NaN and infinities.
static inline void add_stat(Choice *choice, const char *name, double value) {
    if (choice->stat_count == LENGTH(choice->stats) || !isfinite(value)) return;
    Stat *stat = &choice->stats[choice->stat_count++];
    snprintf(stat->name, sizeof stat->name, "%s", name);
    stat->value = value;
}

static inline Choice ask_player(const Player *player, const Json *request, const Json *hello) {
    Ask ask = {
        .match = (long long)json_get(request, "match")->number,
        .deal = read_int(json_get(request, "deal"), 0),
        .seat = read_int(json_get(request, "seat"), 0),
        .seed = read_int(json_get(request, "seed"), 0),
        .time_ms = read_int(json_get(request, "time_ms"), 0),
        .bank_ms = read_int(json_get(request, "bank_ms"), 0),
        .view = json_get(request, "view"),
        .rules = json_get(hello, "rules"),
        .options = json_get(hello, "options"),
        .request = request,
    };
    size_t count = 0;
    JSON_EACH(move, json_get(request, "legal")) count++;
    ask.legal = malloc(count * sizeof *ask.legal);
    if (!ask.legal) fail("out of memory", "reading the legal moves");
    JSON_EACH(move, json_get(request, "legal")) ask.legal[ask.legal_count++] = move->text;
    const Choice choice = player->choose(&ask);
    free(ask.legal);
    return choice;
}

static inline void print_choice(const Choice *choice) {
    printf(",\"move\":\"%s\"", choice->move);
    if (choice->note[0]) {
        printf(",\"note\":\"");
        json_print_escaped(choice->note);
        printf("\"");
    }
    for (int place = 0; place < choice->stat_count; place++) {
        printf(place ? ",\"" : ",\"stats\":{\"");
        json_print_escaped(choice->stats[place].name);
        printf("\":%.17g", choice->stats[place].value);  // Enough for any double to be read back exactly.
    }
    if (choice->stat_count) printf("}");
}

// Print the reply to a request. A game that has no player is refused.
static inline void answer(const Json *request, const Json *hello, const Player *players, int player_count) {
    const char *game = json_get(hello, "game")->text;
    const Player *player = NULL;
    for (int place = 0; place < player_count; place++) {
        if (strcmp(players[place].game, game) == 0) player = &players[place];
    }
    // The player chooses before anything is printed, so that its own printing cannot break the reply's line.
    const bool acts = player && strcmp(json_get(request, "type")->text, "act") == 0;
    const Choice choice = acts ? ask_player(player, request, hello) : (Choice){0};
    printf("{\"id\":%.0f", json_get(request, "id")->number);
    if (acts) print_choice(&choice);
    if (!player) {
        printf(",\"error\":\"this bot does not play ");
        json_print_escaped(game);
        printf("\"");
    }
    printf("}\n");
    fflush(stdout);
}

// Answer requests until the input ends.
static inline void serve(const Player *players, int player_count) {
    Json *hello = NULL;
    char *hello_line = NULL;
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        Json *request = json_parse(line);
        if (strcmp(json_get(request, "type")->text, "hello") == 0) {
            json_free(hello);
            free(hello_line);
            hello = request;
            hello_line = line;  // `hello` points into this line, so the next request gets a new one.
            line = NULL;
            size = 0;
        }
        if (!hello) fail("the first request must be", "hello");
        answer(request, hello, players, player_count);
        if (request != hello) json_free(request);
    }
    json_free(hello);
    free(hello_line);
    free(line);
}
