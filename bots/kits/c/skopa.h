// The cards, moves and views of Skopa. A list has a `count`, and its items in `at`.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "json.h"
#include "protocol.h"
#include "reading.h"

typedef enum { BATE, DINARI, KUPE, SPADE } SkopaSuit;
static const char SKOPA_SUITS[] = "BDKS";

typedef struct {
    int value;  // From 1 to 10.
    SkopaSuit suit;
} SkopaCard;

typedef struct {
    int count;
    SkopaCard at[40];
} SkopaCards;

// "7D:3B+4K" plays a card and takes two. "7D" lays it down.
typedef struct {
    SkopaCard card;
    SkopaCards taken;
} SkopaMove;

typedef struct {
    int seat;
    SkopaMove move;
} SkopaPlayed;

// All that a seat knows. `piles`, `sweeps`, `score` and `points` are by side; with four players, side = seat % 2.
typedef struct {
    int dealer;
    SkopaCards hand;
    SkopaCards table;
    int stock;  // The number of cards still to be dealt.
    struct { int count; SkopaCards at[MAX_SEATS]; } piles;
    Ints sweeps;
    Ints score;        // The score before this deal.
    int last_capture;  // The side that last took cards, or NONE.
    struct { int count; SkopaPlayed at[40]; } history;
    Ints points;  // Empty until the deal is scored.
} SkopaView;

// From 0 to 39, in the order of sorted lists. Compare cards by it.
static inline int skopa_index(SkopaCard card) { return 4 * (card.value - 1) + card.suit; }

// Read the card that a text starts with.
static inline SkopaCard skopa_card(const char *text) {
    char *suit;
    const int value = (int)strtol(text, &suit, 10);
    return (SkopaCard){value, place_of_letter(SKOPA_SUITS, *suit)};
}

static inline SkopaMove skopa_move(const char *text) {
    SkopaMove move = {.card = skopa_card(text)};
    EACH_LISTED_CARD(card, text) APPEND(move.taken, skopa_card(card));
    return move;
}

// Return the choice of a move, whose `move` is the protocol's text for it.
static inline Choice skopa_choice(const SkopaMove *move) {
    Choice choice = {0};
    char *end = choice.move + sprintf(choice.move, "%d%c", move->card.value, SKOPA_SUITS[move->card.suit]);
    for (int place = 0; place < move->taken.count; place++) {
        const SkopaCard card = move->taken.at[place];
        end += sprintf(end, "%c%d%c", place ? '+' : ':', card.value, SKOPA_SUITS[card.suit]);
    }
    return choice;
}

static inline SkopaCards skopa_cards(const Json *json) {
    SkopaCards cards = {0};
    JSON_EACH(card, json) APPEND(cards, skopa_card(card->text));
    return cards;
}

static inline SkopaView skopa_view(const Json *json) {
    SkopaView view = {
        .dealer = read_int(json_get(json, "dealer"), 0),
        .hand = skopa_cards(json_get(json, "hand")),
        .table = skopa_cards(json_get(json, "table")),
        .stock = read_int(json_get(json, "stock"), 0),
        .sweeps = read_ints(json_get(json, "sweeps")),
        .score = read_ints(json_get(json, "score")),
        .last_capture = read_int(json_get(json, "last_capture"), NONE),
        .points = read_ints(json_get(json, "points")),
    };
    JSON_EACH(pile, json_get(json, "piles")) APPEND(view.piles, skopa_cards(pile));
    JSON_EACH(pair, json_get(json, "history")) {
        APPEND(view.history, (SkopaPlayed){read_int(pair->first, 0), skopa_move(pair->first->next->text)});
    }
    return view;
}
