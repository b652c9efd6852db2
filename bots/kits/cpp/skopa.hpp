// The cards, moves and views of Skopa. `parse` and `text` convert from and to the protocol's text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"
#include "reading.hpp"

namespace skopa {

enum class Suit { Bate, Dinari, Kupe, Spade };
inline constexpr std::string_view SUITS = "BDKS";

struct Card {
    int value;  // From 1 to 10.
    Suit suit;

    static Card parse(std::string_view text) {
        return {std::stoi(std::string(text)), Suit(place_of(SUITS, text.back()))};
    }

    std::string text() const { return std::to_string(value) + SUITS[int(suit)]; }

    // From 0 to 39, in the order of sorted lists.
    int index() const { return 4 * (value - 1) + int(suit); }

    bool operator==(Card other) const { return index() == other.index(); }
    bool operator!=(Card other) const { return index() != other.index(); }
    bool operator<(Card other) const { return index() < other.index(); }
};

// "7D:3B+4K" plays a card and takes two. "7D" lays it down.
struct Move {
    Card card;
    std::vector<Card> taken = {};

    static Move parse(std::string_view text) {
        const std::size_t colon = text.find(':');
        if (colon == text.npos) return {Card::parse(text)};
        return {Card::parse(text.substr(0, colon)), split_cards<Card>(text.substr(colon + 1))};
    }

    std::string text() const { return taken.empty() ? card.text() : card.text() + ":" + join_cards(taken); }

    bool operator==(const Move& other) const { return card == other.card && taken == other.taken; }
    bool operator!=(const Move& other) const { return !(*this == other); }
};

// All that a seat knows. `piles`, `sweeps`, `score` and `points` are by side; with four players, side = seat % 2.
struct View {
    int dealer;
    std::vector<Card> hand;
    std::vector<Card> table;
    int stock;  // The number of cards still to be dealt.
    std::vector<std::vector<Card>> piles;
    std::vector<int> sweeps;
    std::vector<int> score;           // The score before this deal.
    std::optional<int> last_capture;  // The side that last took cards.
    std::vector<Played<Move>> history;
    std::vector<int> points;  // Empty until the deal is scored.

    static View read(const Json& json) {
        View view;
        view.dealer = read_int(json["dealer"]);
        view.hand = read_all<Card>(json["hand"]);
        view.table = read_all<Card>(json["table"]);
        view.stock = read_int(json["stock"]);
        view.piles = read_list(json["piles"], read_all<Card>);
        view.sweeps = read_ints(json["sweeps"]);
        view.score = read_ints(json["score"]);
        view.last_capture = read_optional_int(json["last_capture"]);
        view.history = read_played<Move>(json["history"]);
        view.points = read_ints(json["points"]);
        return view;
    }
};

}  // namespace skopa
