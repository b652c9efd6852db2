//! A bot for Skopa and Preferans. Change the `choose` functions; eprintln! writes to the run's log.
//!
//! Each returns one of `ask.legal`, and may add a note to show beside it in replays, and stats, which are named
//! numbers. `ask.view` is all that this seat knows. For chance, start from `ask.seed`.

mod json;
mod preferans;
mod protocol;
mod skopa;

use preferans::Phase;
use protocol::{Ask, Choice};

/// Take as many cards as possible.
fn choose_skopa(ask: &Ask<skopa::View, skopa::Move>) -> Choice<skopa::Move> {
    // Of equal moves `max_by_key` gives the last, so in reverse it gives the first.
    let best = ask.legal.iter().rev().max_by_key(|each| each.taken.len()).unwrap();
    Choice::new(best.clone())
        .with_note(format!("takes {} of {}", best.taken.len(), ask.view.table.len()))
        .with_stat("considered", ask.legal.len() as f64)
}

/// Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too.
fn choose_preferans(ask: &Ask<preferans::View, preferans::Move>) -> Choice<preferans::Move> {
    match ask.view.phase {
        Phase::Defend | Phase::Play => Choice::new(ask.legal[ask.legal.len() - 1]),
        _ => Choice::new(ask.legal[0]),
    }
}

fn main() -> std::io::Result<()> {
    protocol::serve(&mut [
        ("skopa", protocol::player(choose_skopa)),
        ("preferans", protocol::player(choose_preferans)),
    ])
}
