// What the two games share in reading their types from JSON and from text.
#pragma once

#include <algorithm>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "json.hpp"

// A card or a move, with the seat that played it.
template <class T>
struct Played {
    int seat;
    T what;
};

inline int read_int(const Json& json) { return static_cast<int>(json.whole()); }

inline std::optional<int> read_optional_int(const Json& json) {
    if (json.null()) return std::nullopt;
    return read_int(json);
}

// Null is read as an empty list.
template <class Read>
auto read_list(const Json& json, Read read) {
    std::vector<decltype(read(json))> items;
    if (json.null()) return items;
    for (const Json& item : json.list()) items.push_back(read(item));
    return items;
}

inline std::vector<int> read_ints(const Json& json) { return read_list(json, read_int); }

// Read a list of cards or of moves.
template <class T>
std::vector<T> read_all(const Json& json) {
    return read_list(json, [](const Json& item) { return T::parse(item.text()); });
}

template <class T>
std::vector<Played<T>> read_played(const Json& json) {
    return read_list(json, [](const Json& pair) {
        return Played<T>{read_int(pair.list().at(0)), T::parse(pair.list().at(1).text())};
    });
}

// Return the place of a name among `names`.
template <class Names, class Name>
int place_of(const Names& names, Name name) {
    const auto found = std::find(std::begin(names), std::end(names), name);
    if (found == std::end(names)) throw std::invalid_argument((std::string("unknown name: ") += name));
    return static_cast<int>(found - std::begin(names));
}

// Read cards such as "3B+4K".
template <class Card>
std::vector<Card> split_cards(std::string_view text) {
    std::vector<Card> cards;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('+', start), text.size());
        cards.push_back(Card::parse(text.substr(start, end - start)));
        start = end + 1;
    }
    return cards;
}

template <class Card>
std::string join_cards(const std::vector<Card>& cards) {
    std::string text;
    for (const Card& card : cards) text += (text.empty() ? "" : "+") + card.text();
    return text;
}
