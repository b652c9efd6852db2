// The cards, moves and views of Preferans. A list has a `count`, and its items in `at`.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "protocol.h"
#include "reading.h"

typedef enum { SPADES, DIAMONDS, HEARTS, CLUBS } PreferansSuit;
static const char PREFERANS_SUITS[] = "SDHC";
static const char PREFERANS_RANKS[] = "789TJQKA";

// The value of a contract is the number that is bid for it.
typedef enum {
    NO_CONTRACT, CONTRACT_SPADES = 2, CONTRACT_DIAMONDS, CONTRACT_HEARTS, CONTRACT_CLUBS, CONTRACT_BETL, CONTRACT_SANS,
} Contract;
static const char *const CONTRACTS[] = {"", "", "spades", "diamonds", "hearts", "clubs", "betl", "sans"};

typedef enum {
    PHASE_BID, PHASE_IGRA, PHASE_DISCARD, PHASE_CONTRACT, PHASE_DEFEND, PHASE_KONTRA, PHASE_PLAY, PHASE_OVER,
} Phase;
static const char *const PHASES[] = {"bid", "igra", "discard", "contract", "defend", "kontra", "play", "over"};

typedef enum {
    MOVE_PASS, MOVE_BID, MOVE_HOLD, MOVE_IGRA, MOVE_DISCARD, MOVE_CONTRACT, MOVE_DEFEND, MOVE_STAY,
    MOVE_CALL, MOVE_KONTRA, MOVE_REKONTRA, MOVE_SUBKONTRA, MOVE_MORTKONTRA, MOVE_PLAY,
} MoveKind;
static const char *const MOVE_KINDS[] = {
    "pass", "bid", "hold", "igra", "discard", "contract", "defend", "stay",
    "call", "kontra", "rekontra", "subkontra", "mortkontra", "",
};

typedef struct {
    int rank;  // From 7 to 14, which is the ace.
    PreferansSuit suit;
} PreferansCard;

typedef struct {
    int count;
    PreferansCard at[12];
} PreferansCards;

// A move such as "pass", "bid:3", "discard:7S+8H", "contract:sans" or "7S".
typedef struct {
    MoveKind kind;
    int number;            // From 2 to 7 for a bid or a hold.
    Contract contract;     // What a contract or a named igra names.
    PreferansCards cards;  // The card played, or the two discarded. Another seat's discard has none.
} PreferansMove;

typedef struct {
    int seat;
    PreferansMove move;
} PreferansPlayed;

typedef struct {
    int seat;
    PreferansCard card;
} TrickCard;

// All that a seat knows. `tricks`, `bula` and `refas` are by seat. A seat that is not known yet is NONE.
typedef struct {
    int dealer;
    Phase phase;
    PreferansCards hand;
    int bid;  // The highest bid, or 0 before the first.
    int declarer;
    PreferansCards talon;    // Empty unless this seat has seen it.
    PreferansCards discard;  // Empty unless this seat has seen it.
    Contract contract;
    Ints defending;  // The seats that chose to defend.
    struct { int count; TrickCard at[3]; } trick;
    Ints tricks;
    Ints bula;
    Ints refas;
    struct { int count; Ints at[3]; } supe;  // supe.at[a].at[b] is what seat a has written against seat b.
    struct { int count; PreferansPlayed at[96]; } history;

    // The rest are sent only in the traditional game.
    bool igra;
    int kontra;  // The level of doubling, 0 to 4.
    int doubler;
    int caller;
    Ints playing;    // The seats that play the cards.
    int refas_left;  // NONE if they are not limited.
    bool refa_given;
} PreferansView;

// From 0 to 31, in the order of sorted lists. Compare cards by it.
static inline int preferans_index(PreferansCard card) { return 8 * card.suit + card.rank - 7; }

// Read the card that a text starts with.
static inline PreferansCard preferans_card(const char *text) {
    const int rank = 7 + place_of_letter(PREFERANS_RANKS, text[0]);
    return (PreferansCard){rank, place_of_letter(PREFERANS_SUITS, text[1])};
}

static inline Contract preferans_contract(const char *text) {
    return text ? place_of(CONTRACTS, LENGTH(CONTRACTS), text) : NO_CONTRACT;
}

static inline PreferansMove preferans_move(const char *text) {
    if (strlen(text) == 2) return (PreferansMove){.kind = MOVE_PLAY, .cards = {1, {preferans_card(text)}}};
    PreferansMove move = {.kind = place_of(MOVE_KINDS, LENGTH(MOVE_KINDS), text)};
    const char *colon = strchr(text, ':');
    if (move.kind == MOVE_DISCARD) {
        EACH_LISTED_CARD(card, text) APPEND(move.cards, preferans_card(card));
    } else if (colon && (move.kind == MOVE_BID || move.kind == MOVE_HOLD)) {
        move.number = atoi(colon + 1);
    } else if (colon) {
        move.contract = preferans_contract(colon + 1);
    }
    return move;
}

// Return the choice of a move, whose `move` is the protocol's text for it.
static inline Choice preferans_choice(const PreferansMove *move) {
    Choice choice = {0};
    char *end = choice.move + sprintf(choice.move, "%s", MOVE_KINDS[move->kind]);
    if (move->number) end += sprintf(end, ":%d", move->number);
    if (move->contract) end += sprintf(end, ":%s", CONTRACTS[move->contract]);
    for (int place = 0; place < move->cards.count; place++) {
        if (move->kind != MOVE_PLAY) *end++ = place ? '+' : ':';
        *end++ = PREFERANS_RANKS[move->cards.at[place].rank - 7];
        *end++ = PREFERANS_SUITS[move->cards.at[place].suit];
    }
    return choice;
}

static inline PreferansCards preferans_cards(const Json *json) {
    PreferansCards cards = {0};
    JSON_EACH(card, json) APPEND(cards, preferans_card(card->text));
    return cards;
}

static inline PreferansView preferans_view(const Json *json) {
    PreferansView view = {
        .dealer = read_int(json_get(json, "dealer"), 0),
        .phase = place_of(PHASES, LENGTH(PHASES), json_get(json, "phase")->text),
        .hand = preferans_cards(json_get(json, "hand")),
        .bid = read_int(json_get(json, "bid"), 0),
        .declarer = read_int(json_get(json, "declarer"), NONE),
        .talon = preferans_cards(json_get(json, "talon")),
        .discard = preferans_cards(json_get(json, "discard")),
        .contract = preferans_contract(json_get(json, "contract")->text),
        .defending = read_ints(json_get(json, "defending")),
        .tricks = read_ints(json_get(json, "tricks")),
        .bula = read_ints(json_get(json, "bula")),
        .refas = read_ints(json_get(json, "refas")),
        .igra = read_int(json_get(json, "igra"), false),
        .kontra = read_int(json_get(json, "kontra"), 0),
        .doubler = read_int(json_get(json, "doubler"), NONE),
        .caller = read_int(json_get(json, "caller"), NONE),
        .playing = read_ints(json_get(json, "playing")),
        .refas_left = read_int(json_get(json, "refas_left"), NONE),
        .refa_given = read_int(json_get(json, "refa_given"), false),
    };
    if (view.playing.count == 0) view.playing = (Ints){3, {0, 1, 2}};
    JSON_EACH(row, json_get(json, "supe")) APPEND(view.supe, read_ints(row));
    JSON_EACH(pair, json_get(json, "trick")) {
        APPEND(view.trick, (TrickCard){read_int(pair->first, 0), preferans_card(pair->first->next->text)});
    }
    JSON_EACH(pair, json_get(json, "history")) {
        APPEND(view.history, (PreferansPlayed){read_int(pair->first, 0), preferans_move(pair->first->next->text)});
    }
    return view;
}
