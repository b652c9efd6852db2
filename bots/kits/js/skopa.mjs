// The cards, moves and views of Skopa. `String(card)` and `String(move)` give the protocol's text.

/** @typedef {"B" | "D" | "K" | "S"} Suit Bate, dinari, kupe and špade. */
/** @type {Suit[]} */
export const SUITS = ["B", "D", "K", "S"];
const VALUES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** There is one object for each card, so `===`, `includes` and `Set` work. */
export class Card {
  /**
   * @param {number} value From 1 to 10.
   * @param {Suit} suit
   */
  constructor(value, suit) {
    this.value = value;
    this.suit = suit;
    /** The card's place in `PACK`, which is the order of sorted lists. */
    this.index = 4 * (value - 1) + SUITS.indexOf(suit);
    Object.freeze(this);
  }

  /** @param {string} text */
  static parse(text) {
    const card = BY_TEXT.get(text);
    if (!card) throw new Error(`${text} is not a card`);
    return card;
  }

  toString() {
    return `${this.value}${this.suit}`;
  }
}

export const PACK = VALUES.flatMap((value) => SUITS.map((suit) => new Card(value, suit)));
const BY_TEXT = new Map(PACK.map((card) => [String(card), card]));

/** `7D:3B+4K` plays a card and takes two. `7D` lays it down. */
export class Move {
  /**
   * @param {Card} card
   * @param {Card[]} taken
   */
  constructor(card, taken = []) {
    this.card = card;
    this.taken = taken;
  }

  /** @param {string} text */
  static parse(text) {
    const [card, ...taken] = text.split(/[:+]/).map(Card.parse);
    return new Move(card, taken);
  }

  toString() {
    return this.taken.length ? `${this.card}:${this.taken.join("+")}` : `${this.card}`;
  }
}

/** All that a seat knows. `piles`, `sweeps`, `score` and `points` are by side; with four players, side = seat % 2. */
export class View {
  /** @param {any} json */
  constructor(json) {
    /** @type {number} */
    this.dealer = json.dealer;
    /** @type {Card[]} */
    this.hand = json.hand.map(Card.parse);
    /** @type {Card[]} */
    this.table = json.table.map(Card.parse);
    /** @type {number} The number of cards still to be dealt. */
    this.stock = json.stock;
    /** @type {Card[][]} */
    this.piles = json.piles.map((/** @type {string[]} */ pile) => pile.map(Card.parse));
    /** @type {number[]} */
    this.sweeps = json.sweeps;
    /** @type {number[]} The score before this deal. */
    this.score = json.score;
    /** @type {number | null} The side that last took cards. */
    this.lastCapture = json.last_capture;
    /** @type {{seat: number, move: Move}[]} */
    this.history = [...json.history].map(([seat, text]) => ({ seat, move: Move.parse(text) }));
    /** @type {number[] | null} This deal's points, once it is scored. */
    this.points = json.points ?? null;
  }
}
