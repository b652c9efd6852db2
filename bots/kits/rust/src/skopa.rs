//! The cards, moves and views of Skopa. `parse` and `to_string` convert from and to the protocol's text.
#![allow(dead_code)]

use std::fmt::{self, Display, Formatter};

use crate::json::{FromJson, Json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    Bate,
    Dinari,
    Kupe,
    Spade,
}

pub const SUITS: [Suit; 4] = [Suit::Bate, Suit::Dinari, Suit::Kupe, Suit::Spade];
const LETTERS: &str = "BDKS";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card {
    /// From 1 to 10.
    pub value: u8,
    pub suit: Suit,
}

impl Card {
    pub fn parse(text: &str) -> Option<Card> {
        let letter = text.chars().last()?;
        let value = text.strip_suffix(letter)?.parse().ok()?;
        (1..=10).contains(&value).then_some(Card { value, suit: SUITS[LETTERS.find(letter)?] })
    }

    /// From 0 to 39, in the order of sorted lists.
    pub fn index(self) -> usize {
        4 * (self.value as usize - 1) + self.suit as usize
    }
}

impl Display for Card {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}", self.value, LETTERS.as_bytes()[self.suit as usize] as char)
    }
}

impl FromJson for Card {
    fn from_json(json: &Json) -> Card {
        Card::parse(json.text()).unwrap_or_else(|| panic!("{json:?} is no card"))
    }
}

/// `7D:3B+4K` plays a card and takes two. `7D` lays it down.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub card: Card,
    pub taken: Vec<Card>,
}

impl Move {
    pub fn parse(text: &str) -> Option<Move> {
        let mut cards = text.split([':', '+']).map(Card::parse);
        Some(Move { card: cards.next()??, taken: cards.collect::<Option<_>>()? })
    }
}

impl Display for Move {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", self.card)?;
        for (place, card) in self.taken.iter().enumerate() {
            write!(out, "{}{card}", if place == 0 { ':' } else { '+' })?;
        }
        Ok(())
    }
}

impl FromJson for Move {
    fn from_json(json: &Json) -> Move {
        Move::parse(json.text()).unwrap_or_else(|| panic!("{json:?} is no move"))
    }
}

/// All that a seat knows. `piles`, `sweeps`, `score` and `points` are by side; with four players, side = seat % 2.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub dealer: usize,
    pub hand: Vec<Card>,
    pub table: Vec<Card>,
    /// The number of cards still to be dealt.
    pub stock: usize,
    pub piles: Vec<Vec<Card>>,
    pub sweeps: Vec<i32>,
    /// The score before this deal.
    pub score: Vec<i32>,
    /// The side that last took cards.
    pub last_capture: Option<usize>,
    /// Each move of the deal, after its seat.
    pub history: Vec<(usize, Move)>,
    /// This deal's points, once it is scored.
    pub points: Option<Vec<i32>>,
}

impl FromJson for View {
    fn from_json(json: &Json) -> View {
        View {
            dealer: json["dealer"].read(),
            hand: json["hand"].read(),
            table: json["table"].read(),
            stock: json["stock"].read(),
            piles: json["piles"].read(),
            sweeps: json["sweeps"].read(),
            score: json["score"].read(),
            last_capture: json["last_capture"].read(),
            history: json["history"].read(),
            points: json["points"].read(),
        }
    }
}
