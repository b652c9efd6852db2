// The cards, moves and views of Preferans. `String(card)` and `String(move)` give the protocol's text.

/** @typedef {"S" | "D" | "H" | "C"} Suit */
/** @typedef {"spades" | "diamonds" | "hearts" | "clubs" | "betl" | "sans"} Contract */
/** @typedef {"bid" | "igra" | "discard" | "contract" | "defend" | "kontra" | "play" | "over"} Phase */
/**
 * @typedef {"pass" | "bid" | "hold" | "igra" | "discard" | "contract" | "defend" | "stay" | "call" | "kontra"
 *   | "rekontra" | "subkontra" | "mortkontra" | "play"} Kind
 */

/** @type {Suit[]} */
export const SUITS = ["S", "D", "H", "C"];
/** @type {Contract[]} In rising order. They are bid as 2 to 7. */
export const CONTRACTS = ["spades", "diamonds", "hearts", "clubs", "betl", "sans"];
const RANKS = "789TJQKA";

/** There is one object for each card, so `===`, `includes` and `Set` work. */
export class Card {
  /**
   * @param {number} rank From 7 to 14, which is the ace.
   * @param {Suit} suit
   */
  constructor(rank, suit) {
    this.rank = rank;
    this.suit = suit;
    /** The card's place in `PACK`, which is the order of sorted lists. */
    this.index = 8 * SUITS.indexOf(suit) + rank - 7;
    Object.freeze(this);
  }

  /** @param {string} text */
  static parse(text) {
    const card = BY_TEXT.get(text);
    if (!card) throw new Error(`${text} is not a card`);
    return card;
  }

  toString() {
    return `${RANKS[this.rank - 7]}${this.suit}`;
  }
}

export const PACK = SUITS.flatMap((suit) => [...RANKS].map((_, place) => new Card(7 + place, suit)));
const BY_TEXT = new Map(PACK.map((card) => [String(card), card]));

/** A move such as `pass`, `bid:3`, `discard:7S+8H`, `contract:sans` or `7S`. */
export class Move {
  /**
   * @param {Kind} kind
   * @param {{number?: number, contract?: Contract | null, cards?: Card[]}} details
   */
  constructor(kind, { number = 0, contract = null, cards = [] } = {}) {
    this.kind = kind;
    /** From 2 to 7 for a bid or a hold. Otherwise 0. */
    this.number = number;
    /** What a contract or a named igra names. */
    this.contract = contract;
    /** The card played, or the two discarded. Another seat's discard has none. */
    this.cards = cards;
  }

  /** @param {string} text */
  static parse(text) {
    if (BY_TEXT.has(text)) return new Move("play", { cards: [Card.parse(text)] });
    const [kind, detail] = /** @type {[Kind, string?]} */ (text.split(":"));
    if (!detail) return new Move(kind);
    if (kind === "discard") return new Move(kind, { cards: detail.split("+").map(Card.parse) });
    if (kind === "bid" || kind === "hold") return new Move(kind, { number: Number(detail) });
    return new Move(kind, { contract: /** @type {Contract} */ (detail) });
  }

  toString() {
    if (this.kind === "play") return `${this.cards[0]}`;
    const detail = this.number || this.contract || this.cards.join("+");
    return detail ? `${this.kind}:${detail}` : this.kind;
  }
}

/** All that a seat knows. `tricks`, `bula` and `refas` are by seat. */
export class View {
  /** @param {any} json */
  constructor(json) {
    /** @type {number} */
    this.dealer = json.dealer;
    /** @type {Phase} */
    this.phase = json.phase;
    /** @type {Card[]} */
    this.hand = json.hand.map(Card.parse);
    /** @type {number} The highest bid, or 0 before the first. */
    this.bid = json.bid;
    /** @type {number | null} */
    this.declarer = json.declarer;
    /** @type {Card[]} Empty unless this seat has seen it. */
    this.talon = (json.talon ?? []).map(Card.parse);
    /** @type {Card[]} Empty unless this seat has seen it. */
    this.discard = (json.discard ?? []).map(Card.parse);
    /** @type {Contract | null} */
    this.contract = json.contract;
    /** @type {number[]} The seats that chose to defend. */
    this.defending = json.defending;
    /** @type {{seat: number, card: Card}[]} */
    this.trick = [...json.trick].map(([seat, text]) => ({ seat, card: Card.parse(text) }));
    /** @type {number[]} */
    this.tricks = json.tricks;
    /** @type {number[]} */
    this.bula = json.bula;
    /** @type {number[]} */
    this.refas = json.refas;
    /** @type {number[][]} `supe[a][b]` is what seat a has written against seat b. */
    this.supe = json.supe;
    /** @type {{seat: number, move: Move}[]} */
    this.history = [...json.history].map(([seat, text]) => ({ seat, move: Move.parse(text) }));

    // The rest are sent only in the traditional game.
    /** @type {boolean} */
    this.igra = json.igra ?? false;
    /** @type {number} The level of doubling, 0 to 4. */
    this.kontra = json.kontra ?? 0;
    /** @type {number | null} */
    this.doubler = json.doubler ?? null;
    /** @type {number | null} */
    this.caller = json.caller ?? null;
    /** @type {number[]} The seats that play the cards. */
    this.playing = json.playing ?? [0, 1, 2];
    /** @type {number | null} */
    this.refasLeft = json.refas_left ?? null;
    /** @type {boolean} */
    this.refaGiven = json.refa_given ?? false;
  }
}
