// A bot for Skopa and Preferans. Change the `choose` functions; stderr writes to the run's log.
//
// Each returns one of `ask->legal`, and may add a note to show beside it in replays, and stats, which are named
// numbers. `ask->view` is all that this seat knows. For chance, start from `ask->seed`.
#include <stdio.h>

#include "preferans.h"
#include "protocol.h"
#include "skopa.h"

// Take as many cards as possible.
static Choice choose_skopa(const Ask *ask) {
    const SkopaView view = skopa_view(ask->view);
    SkopaMove best = skopa_move(ask->legal[0]);
    for (int place = 1; place < ask->legal_count; place++) {
        const SkopaMove move = skopa_move(ask->legal[place]);
        if (move.taken.count > best.taken.count) best = move;
    }
    Choice choice = skopa_choice(&best);
    snprintf(choice.note, sizeof choice.note, "takes %d of %d", best.taken.count, view.table.count);
    add_stat(&choice, "considered", ask->legal_count);
    return choice;
}

// Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too.
static Choice choose_preferans(const Ask *ask) {
    const PreferansView view = preferans_view(ask->view);
    const bool wants_last = view.phase == PHASE_DEFEND || view.phase == PHASE_PLAY;
    const PreferansMove move = preferans_move(ask->legal[wants_last ? ask->legal_count - 1 : 0]);
    return preferans_choice(&move);
}

int main(void) {
    const Player players[] = {{"skopa", choose_skopa}, {"preferans", choose_preferans}};
    serve(players, LENGTH(players));
}
