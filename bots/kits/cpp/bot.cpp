// A bot for Skopa and Preferans. Change `choose`; std::cerr writes to the run's log.
#include <algorithm>
#include <iostream>
#include <string>

#include "json.hpp"

// Return one of ask["legal"]. ask["view"] is all that this seat knows; for chance, start from ask["seed"].
std::string choose(const Json& ask, const Json& hello) {
    const auto& legal = ask["legal"].list();
    if (hello["game"].text() == "skopa") {
        // "7D:3B+4K" takes two cards, and "7D" none.
        auto taken = [](const Json& move) {
            return std::count_if(move.text().begin(), move.text().end(), [](char c) { return c == ':' || c == '+'; });
        };
        auto fewer = [&](const Json& one, const Json& other) { return taken(one) < taken(other); };
        return std::max_element(legal.begin(), legal.end(), fewer)->text();
    }
    // Pass, stay, and play the last card that is allowed. The first move is a pass in "igra" and "kontra" too.
    const auto& phase = ask["view"]["phase"].text();
    return (phase == "defend" || phase == "play" ? legal.back() : legal.front()).text();
}

int main() {
    std::ios::sync_with_stdio(false);
    Json hello;
    for (std::string line; std::getline(std::cin, line);) {
        const Json ask = Json::parse(line);
        if (ask["type"].text() == "hello") hello = ask;
        std::string reply = "{\"id\":" + std::to_string(ask["id"].whole());
        if (ask["type"].text() == "act") reply += ",\"move\":" + Json::quote(choose(ask, hello));
        std::cout << reply << "}" << std::endl;  // endl flushes.
    }
}
