// A bot for Skopa and Preferans. Change the `choose` functions; std::cerr writes to the run's log.
//
// Each returns one of `ask.legal`, and may add a note to show beside it in replays, and stats, which are named numbers.
// `ask.view` is all that this seat knows. For chance, start from `ask.seed`.
#include <algorithm>
#include <string>

#include "preferans.hpp"
#include "protocol.hpp"
#include "skopa.hpp"

// Take as many cards as possible.
Choice<skopa::Move> choose_skopa(const Ask<skopa::View, skopa::Move>& ask) {
    auto fewer = [](const skopa::Move& one, const skopa::Move& other) { return one.taken.size() < other.taken.size(); };
    const skopa::Move& best = *std::max_element(ask.legal.begin(), ask.legal.end(), fewer);
    std::string note = "takes " + std::to_string(best.taken.size()) + " of " + std::to_string(ask.view.table.size());
    return {best, note, {{"considered", ask.legal.size()}}};
}

// Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too.
Choice<preferans::Move> choose_preferans(const Ask<preferans::View, preferans::Move>& ask) {
    using preferans::Phase;
    const bool wants_last = ask.view.phase == Phase::Defend || ask.view.phase == Phase::Play;
    return {wants_last ? ask.legal.back() : ask.legal.front()};
}

int main() {
    serve({{"skopa", player(choose_skopa)}, {"preferans", player(choose_preferans)}});
}
