//! The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::json::{quote, FromJson, Json};

/// A request for a move.
pub struct Ask<'a, View, Move> {
    /// Identifies the match. One process plays many at once.
    pub match_id: i64,
    pub deal: usize,
    pub seat: usize,
    pub seed: u64,
    pub time_ms: u64,
    /// What is left of the time bank, or 0 if the run has none.
    pub bank_ms: u64,
    pub view: View,
    pub legal: Vec<Move>,
    /// Every option of the game, such as `rules["players"].whole()`.
    pub rules: &'a Json,
    /// The bot's own options.
    pub options: &'a Json,
    /// The request as it came, for any other field.
    pub request: &'a Json,
}

/// A move, with a note that is cut to 200 characters.
pub struct Choice<Move> {
    pub chosen: Move,
    pub note: Option<String>,
    /// At most 8 names of at most 32 characters. NaN and infinities are left out.
    pub stats: BTreeMap<String, f64>,
}

impl<Move> Choice<Move> {
    pub fn new(chosen: Move) -> Self {
        Choice { chosen, note: None, stats: BTreeMap::new() }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Choice { note: Some(note.into()), ..self }
    }

    /// Add a named number, which replaces any other of that name.
    pub fn with_stat(mut self, name: impl Into<String>, value: f64) -> Self {
        self.stats.insert(name.into(), value);
        self
    }
}

/// Return the reply's `stats` field, or nothing if no number is finite.
fn stats_field(stats: &BTreeMap<String, f64>) -> String {
    let finite = stats.iter().filter(|(_, value)| value.is_finite());
    // `{:?}` writes 1e300 with an exponent, where `{}` writes every digit.
    let pairs: Vec<_> = finite.map(|(name, value)| format!("{}:{value:?}", quote(name))).collect();
    if pairs.is_empty() {
        return String::new();
    }
    format!(r#","stats":{{{}}}"#, pairs.join(","))
}

/// A player gets an `act` and the `hello`, and returns the fields of the reply that follow its id.
pub type Player = Box<dyn FnMut(&Json, &Json) -> String>;

pub fn player<View: FromJson, Move: FromJson + Display>(
    mut choose: impl FnMut(&Ask<View, Move>) -> Choice<Move> + 'static,
) -> Player {
    Box::new(move |request, hello| {
        let choice = choose(&Ask {
            match_id: request["match"].whole(),
            deal: request["deal"].read(),
            seat: request["seat"].read(),
            seed: request["seed"].whole() as u64,
            time_ms: request["time_ms"].whole() as u64,
            bank_ms: request["bank_ms"].read::<Option<usize>>().unwrap_or(0) as u64,
            view: request["view"].read(),
            legal: request["legal"].read(),
            rules: &hello["rules"],
            options: &hello["options"],
            request,
        });
        let note = choice.note.map(|note| format!(r#","note":{}"#, quote(&note))).unwrap_or_default();
        let stats = stats_field(&choice.stats);
        format!(r#","move":{}{note}{stats}"#, quote(&choice.chosen.to_string()))
    })
}

/// Answer requests until the input ends. A game that has no player is refused.
pub fn serve(players: &mut [(&str, Player)]) -> std::io::Result<()> {
    let mut hello = Json::Null;
    let mut place = None;
    for line in std::io::stdin().lines() {
        let request = Json::parse(&line?).expect("the arena sends JSON");
        let fields = match request["type"].text() {
            "hello" => {
                hello = request.clone();
                let game = hello["game"].text();
                place = players.iter().position(|(name, _)| *name == game);
                match place {
                    Some(_) => String::new(),
                    None => format!(r#","error":{}"#, quote(&format!("this bot does not play {game}"))),
                }
            }
            "act" => players[place.expect("hello comes first")].1(&request, &hello),
            _ => String::new(),
        };
        println!(r#"{{"id":{}{fields}}}"#, request["id"].whole()); // Rust flushes stdout at every line.
    }
    Ok(())
}
