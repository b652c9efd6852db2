// The cards, moves and views of Preferans. `parse` and `text` convert from and to the protocol's text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"
#include "reading.hpp"

namespace preferans {

enum class Suit { Spades, Diamonds, Hearts, Clubs };
inline constexpr std::string_view SUITS = "SDHC";
inline constexpr std::string_view RANKS = "789TJQKA";

// The value of a contract is the number that is bid for it.
enum class Contract { Spades = 2, Diamonds, Hearts, Clubs, Betl, Sans };
inline constexpr std::string_view CONTRACTS[] = {"spades", "diamonds", "hearts", "clubs", "betl", "sans"};

enum class Phase { Bid, Igra, Discard, Contract, Defend, Kontra, Play, Over };
inline constexpr std::string_view PHASES[] = {"bid", "igra", "discard", "contract", "defend", "kontra", "play", "over"};

enum class Kind {
    Pass, Bid, Hold, Igra, Discard, Contract, Defend, Stay,
    Call, Kontra, Rekontra, Subkontra, Mortkontra, Play,
};
inline constexpr std::string_view KINDS[] = {
    "pass", "bid", "hold", "igra", "discard", "contract", "defend", "stay",
    "call", "kontra", "rekontra", "subkontra", "mortkontra", "play",
};

inline Contract parse_contract(std::string_view text) { return Contract(2 + place_of(CONTRACTS, text)); }

struct Card {
    int rank;  // From 7 to 14, which is the ace.
    Suit suit;

    static Card parse(std::string_view text) {
        return {7 + place_of(RANKS, text.at(0)), Suit(place_of(SUITS, text.at(1)))};
    }

    std::string text() const { return {RANKS[rank - 7], SUITS[int(suit)]}; }

    // From 0 to 31, in the order of sorted lists.
    int index() const { return 8 * int(suit) + rank - 7; }

    bool operator==(Card other) const { return index() == other.index(); }
    bool operator!=(Card other) const { return index() != other.index(); }
    bool operator<(Card other) const { return index() < other.index(); }
};

// A move such as "pass", "bid:3", "discard:7S+8H", "contract:sans" or "7S".
struct Move {
    Kind kind;
    int number = 0;                         // From 2 to 7 for a bid or a hold.
    std::optional<Contract> contract = {};  // What a contract or a named igra names.
    std::vector<Card> cards = {};           // The card played, or the two discarded. Another seat's discard has none.

    static Move parse(std::string_view text) {
        if (text.size() == 2) return {Kind::Play, 0, {}, {Card::parse(text)}};
        const std::size_t colon = text.find(':');
        Move move{Kind(place_of(KINDS, text.substr(0, colon)))};
        if (colon == text.npos) return move;
        const std::string_view detail = text.substr(colon + 1);
        if (move.kind == Kind::Discard) move.cards = split_cards<Card>(detail);
        else if (move.kind == Kind::Bid || move.kind == Kind::Hold) move.number = std::stoi(std::string(detail));
        else move.contract = parse_contract(detail);
        return move;
    }

    std::string text() const {
        if (kind == Kind::Play) return cards.at(0).text();
        const std::string word(KINDS[int(kind)]);
        if (number) return word + ":" + std::to_string(number);
        if (contract) return word + ":" + std::string(CONTRACTS[int(*contract) - 2]);
        return cards.empty() ? word : word + ":" + join_cards(cards);
    }

    bool operator==(const Move& other) const {
        return kind == other.kind && number == other.number && contract == other.contract && cards == other.cards;
    }
    bool operator!=(const Move& other) const { return !(*this == other); }
};

// All that a seat knows. `tricks`, `bula` and `refas` are by seat.
struct View {
    int dealer;
    Phase phase;
    std::vector<Card> hand;
    int bid;  // The highest bid, or 0 before the first.
    std::optional<int> declarer;
    std::vector<Card> talon;    // Empty unless this seat has seen it.
    std::vector<Card> discard;  // Empty unless this seat has seen it.
    std::optional<Contract> contract;
    std::vector<int> defending;  // The seats that chose to defend.
    std::vector<Played<Card>> trick;
    std::vector<int> tricks;
    std::vector<int> bula;
    std::vector<int> refas;
    std::vector<std::vector<int>> supe;  // supe[a][b] is what seat a has written against seat b.
    std::vector<Played<Move>> history;

    // The rest are sent only in the traditional game.
    bool igra;
    int kontra;  // The level of doubling, 0 to 4.
    std::optional<int> doubler;
    std::optional<int> caller;
    std::vector<int> playing;  // The seats that play the cards.
    std::optional<int> refas_left;
    bool refa_given;

    static View read(const Json& json) {
        View view;
        view.dealer = read_int(json["dealer"]);
        view.phase = Phase(place_of(PHASES, json["phase"].text()));
        view.hand = read_all<Card>(json["hand"]);
        view.bid = read_int(json["bid"]);
        view.declarer = read_optional_int(json["declarer"]);
        view.talon = read_all<Card>(json["talon"]);
        view.discard = read_all<Card>(json["discard"]);
        if (!json["contract"].null()) view.contract = parse_contract(json["contract"].text());
        view.defending = read_ints(json["defending"]);
        view.trick = read_played<Card>(json["trick"]);
        view.tricks = read_ints(json["tricks"]);
        view.bula = read_ints(json["bula"]);
        view.refas = read_ints(json["refas"]);
        view.supe = read_list(json["supe"], read_ints);
        view.history = read_played<Move>(json["history"]);
        view.igra = !json["igra"].null() && json["igra"].flag();
        view.kontra = read_optional_int(json["kontra"]).value_or(0);
        view.doubler = read_optional_int(json["doubler"]);
        view.caller = read_optional_int(json["caller"]);
        view.playing = json["playing"].null() ? std::vector<int>{0, 1, 2} : read_ints(json["playing"]);
        view.refas_left = read_optional_int(json["refas_left"]);
        view.refa_given = !json["refa_given"].null() && json["refa_given"].flag();
        return view;
    }
};

}  // namespace preferans
