//! The cards, moves and views of Preferans. `parse` and `to_string` convert from and to the protocol's text.
#![allow(dead_code)]

use std::fmt::{self, Display, Formatter};

use crate::json::{FromJson, Json};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    Spades,
    Diamonds,
    Hearts,
    Clubs,
}

pub const SUITS: [Suit; 4] = [Suit::Spades, Suit::Diamonds, Suit::Hearts, Suit::Clubs];
const LETTERS: &str = "SDHC";
const RANKS: &str = "789TJQKA";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card {
    pub suit: Suit,
    /// From 7 to 14, which is the ace.
    pub rank: u8,
}

impl Card {
    pub fn parse(text: &str) -> Option<Card> {
        let &[rank, suit] = text.as_bytes() else { return None };
        Some(Card { suit: SUITS[LETTERS.find(suit as char)?], rank: 7 + RANKS.find(rank as char)? as u8 })
    }

    /// From 0 to 31, in the order of sorted lists.
    pub fn index(self) -> usize {
        8 * self.suit as usize + self.rank as usize - 7
    }
}

impl Display for Card {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let rank = RANKS.as_bytes()[self.rank as usize - 7] as char;
        write!(out, "{rank}{}", LETTERS.as_bytes()[self.suit as usize] as char)
    }
}

impl FromJson for Card {
    fn from_json(json: &Json) -> Card {
        Card::parse(json.text()).unwrap_or_else(|| panic!("{json:?} is no card"))
    }
}

/// `contract as u8` is the number that is bid for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Contract {
    Spades = 2,
    Diamonds,
    Hearts,
    Clubs,
    Betl,
    Sans,
}

pub const CONTRACTS: [Contract; 6] =
    [Contract::Spades, Contract::Diamonds, Contract::Hearts, Contract::Clubs, Contract::Betl, Contract::Sans];
const CONTRACT_NAMES: [&str; 6] = ["spades", "diamonds", "hearts", "clubs", "betl", "sans"];

impl Contract {
    pub fn parse(text: &str) -> Option<Contract> {
        CONTRACT_NAMES.iter().position(|name| *name == text).map(|place| CONTRACTS[place])
    }
}

impl Display for Contract {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(CONTRACT_NAMES[*self as usize - 2])
    }
}

impl FromJson for Contract {
    fn from_json(json: &Json) -> Contract {
        Contract::parse(json.text()).unwrap_or_else(|| panic!("{json:?} is no contract"))
    }
}

/// A move such as `pass`, `bid:3`, `discard:7S+8H`, `contract:sans` or `7S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Pass,
    Bid(u8),
    Hold(u8),
    /// An igra is offered without its contract, or named with it.
    Igra(Option<Contract>),
    /// Another seat's discard has no cards.
    Discard(Option<[Card; 2]>),
    Contract(Contract),
    Defend,
    Stay,
    Call,
    Kontra,
    Rekontra,
    Subkontra,
    Mortkontra,
    Play(Card),
}

const WORDS: [(Move, &str); 10] = [
    (Move::Pass, "pass"),
    (Move::Igra(None), "igra"),
    (Move::Discard(None), "discard"),
    (Move::Defend, "defend"),
    (Move::Stay, "stay"),
    (Move::Call, "call"),
    (Move::Kontra, "kontra"),
    (Move::Rekontra, "rekontra"),
    (Move::Subkontra, "subkontra"),
    (Move::Mortkontra, "mortkontra"),
];

impl Move {
    pub fn parse(text: &str) -> Option<Move> {
        match text.split_once(':') {
            Some(("bid", number)) => number.parse().ok().map(Move::Bid),
            Some(("hold", number)) => number.parse().ok().map(Move::Hold),
            Some(("igra", name)) => Some(Move::Igra(Some(Contract::parse(name)?))),
            Some(("contract", name)) => Contract::parse(name).map(Move::Contract),
            Some(("discard", cards)) => {
                let (one, other) = cards.split_once('+')?;
                Some(Move::Discard(Some([Card::parse(one)?, Card::parse(other)?])))
            }
            _ => match WORDS.iter().find(|(_, word)| *word == text) {
                Some((plain, _)) => Some(*plain),
                None => Card::parse(text).map(Move::Play),
            },
        }
    }
}

impl Display for Move {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Move::Bid(number) => write!(out, "bid:{number}"),
            Move::Hold(number) => write!(out, "hold:{number}"),
            Move::Igra(Some(contract)) => write!(out, "igra:{contract}"),
            Move::Contract(contract) => write!(out, "contract:{contract}"),
            Move::Discard(Some([one, other])) => write!(out, "discard:{one}+{other}"),
            Move::Play(card) => write!(out, "{card}"),
            _ => out.write_str(WORDS.iter().find(|(plain, _)| plain == self).ok_or(fmt::Error)?.1),
        }
    }
}

impl FromJson for Move {
    fn from_json(json: &Json) -> Move {
        Move::parse(json.text()).unwrap_or_else(|| panic!("{json:?} is no move"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Bid,
    Igra,
    Discard,
    Contract,
    Defend,
    Kontra,
    Play,
    Over,
}

impl FromJson for Phase {
    fn from_json(json: &Json) -> Phase {
        match json.text() {
            "bid" => Phase::Bid,
            "igra" => Phase::Igra,
            "discard" => Phase::Discard,
            "contract" => Phase::Contract,
            "defend" => Phase::Defend,
            "kontra" => Phase::Kontra,
            "play" => Phase::Play,
            "over" => Phase::Over,
            other => panic!("{other} is no phase"),
        }
    }
}

/// All that a seat knows. `tricks`, `bula` and `refas` are by seat.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub dealer: usize,
    pub phase: Phase,
    pub hand: Vec<Card>,
    /// The highest bid, or 0 before the first.
    pub bid: u8,
    pub declarer: Option<usize>,
    pub talon: Option<Vec<Card>>,
    pub discard: Option<Vec<Card>>,
    pub contract: Option<Contract>,
    /// The seats that chose to defend.
    pub defending: Vec<usize>,
    /// Each card of the trick, after its seat.
    pub trick: Vec<(usize, Card)>,
    pub tricks: Vec<i32>,
    pub bula: Vec<i32>,
    pub refas: Vec<i32>,
    /// `supe[a][b]` is what seat a has written against seat b.
    pub supe: Vec<Vec<i32>>,
    /// Each move of the deal, after its seat.
    pub history: Vec<(usize, Move)>,

    // The rest are sent only in the traditional game.
    pub igra: bool,
    /// The level of doubling, 0 to 4.
    pub kontra: u8,
    pub doubler: Option<usize>,
    pub caller: Option<usize>,
    /// The seats that play the cards.
    pub playing: Vec<usize>,
    pub refas_left: Option<i32>,
    pub refa_given: bool,
}

impl FromJson for View {
    fn from_json(json: &Json) -> View {
        View {
            dealer: json["dealer"].read(),
            phase: json["phase"].read(),
            hand: json["hand"].read(),
            bid: json["bid"].read(),
            declarer: json["declarer"].read(),
            talon: json["talon"].read(),
            discard: json["discard"].read(),
            contract: json["contract"].read(),
            defending: json["defending"].read(),
            trick: json["trick"].read(),
            tricks: json["tricks"].read(),
            bula: json["bula"].read(),
            refas: json["refas"].read(),
            supe: json["supe"].read(),
            history: json["history"].read(),
            igra: json["igra"].read::<Option<_>>().unwrap_or(false),
            kontra: json["kontra"].read::<Option<_>>().unwrap_or(0),
            doubler: json["doubler"].read(),
            caller: json["caller"].read(),
            playing: json["playing"].read::<Option<_>>().unwrap_or_else(|| vec![0, 1, 2]),
            refas_left: json["refas_left"].read(),
            refa_given: json["refa_given"].read::<Option<_>>().unwrap_or(false),
        }
    }
}
