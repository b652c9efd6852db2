// The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout.
#pragma once

#include <cmath>
#include <functional>
#include <iostream>
#include <locale>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "json.hpp"
#include "reading.hpp"

// A request for a move. Its references last until `choose` returns.
template <class View, class Move>
struct Ask {
    long long match;  // Identifies the match. One process plays many at once.
    int deal;
    int seat;
    int seed;
    int time_ms;
    int bank_ms;  // What is left of the time bank, or 0 if the run has none.
    View view;
    std::vector<Move> legal;
    const Json& rules;    // Every option of the game, such as rules["players"].whole().
    const Json& options;  // The bot's own options.
    const Json& request;  // The request as it came, for any other field.

    Ask(const Json& request, const Json& hello)
        : match(request["match"].whole()),
          deal(read_int(request["deal"])),
          seat(read_int(request["seat"])),
          seed(read_int(request["seed"])),
          time_ms(read_int(request["time_ms"])),
          bank_ms(request["bank_ms"].null() ? 0 : read_int(request["bank_ms"])),
          view(View::read(request["view"])),
          legal(read_all<Move>(request["legal"])),
          rules(hello["rules"]),
          options(hello["options"]),
          request(request) {}
};

// At most 8 names of at most 32 characters, in UTF-8. NaN and infinities are left out.
using Stats = std::map<std::string, double>;

template <class Move>
struct Choice {
    Move move;
    std::string note = "";  // In UTF-8. It is cut to 200 characters.
    Stats stats = {};
};

// Return the reply's `stats` field, or nothing if no number is finite.
inline std::string stats_field(const Stats& stats) {
    std::string pairs;
    for (const auto& [name, value] : stats) {
        if (!std::isfinite(value)) continue;
        std::ostringstream number;
        number.imbue(std::locale::classic());  // Another locale may write a decimal comma.
        number.precision(17);                  // Enough for any double to be read back exactly.
        number << value;
        pairs += (pairs.empty() ? "" : ",") + Json::quote(name) + ":" + number.str();
    }
    return pairs.empty() ? "" : ",\"stats\":{" + pairs + "}";
}

// A player answers an `act` with the fields of the reply that follow its id.
using Player = std::function<std::string(const Json& request, const Json& hello)>;

template <class View, class Move>
Player player(Choice<Move> (*choose)(const Ask<View, Move>&)) {
    return [choose](const Json& request, const Json& hello) {
        const Choice<Move> choice = choose(Ask<View, Move>(request, hello));
        const std::string note = choice.note.empty() ? "" : ",\"note\":" + Json::quote(choice.note);
        return ",\"move\":" + Json::quote(choice.move.text()) + note + stats_field(choice.stats);
    };
}

// Answer requests until the input ends. A game that has no player is refused.
inline void serve(const std::map<std::string, Player>& players) {
    std::ios::sync_with_stdio(false);
    Json hello;
    for (std::string line; std::getline(std::cin, line);) {
        const Json request = Json::parse(line);
        const std::string& type = request["type"].text();
        std::string fields;
        if (type == "hello") {
            hello = request;
            const std::string& game = hello["game"].text();
            if (!players.count(game)) fields = ",\"error\":" + Json::quote("this bot does not play " + game);
        } else if (type == "act") {
            fields = players.at(hello["game"].text())(request, hello);
        }
        std::cout << "{\"id\":" << request["id"].whole() << fields << "}" << std::endl;  // endl flushes.
    }
}
