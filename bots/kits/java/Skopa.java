import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;

/** The cards, moves and views of Skopa. {@code parse} and {@code toString} convert from and to the protocol's text. */
final class Skopa {
    private static final String SUITS = "BDKS";

    enum Suit { BATE, DINARI, KUPE, SPADE }

    /** The value is from 1 to 10. */
    record Card(int value, Suit suit) {
        static Card parse(String text) {
            int last = text.length() - 1;
            return new Card(Integer.parseInt(text, 0, last, 10), Suit.values()[SUITS.indexOf(text.charAt(last))]);
        }

        /** From 0 to 39, in the order of sorted lists. */
        int index() { return 4 * (value - 1) + suit.ordinal(); }

        @Override
        public String toString() { return Integer.toString(value) + SUITS.charAt(suit.ordinal()); }
    }

    /** "7D:3B+4K" plays a card and takes two. "7D" lays it down. */
    record Move(Card card, List<Card> taken) {
        static Move parse(String text) {
            List<Card> cards = Arrays.stream(text.replace('+', ':').split(":")).map(Card::parse).toList();
            return new Move(cards.get(0), cards.subList(1, cards.size()));
        }

        @Override
        public String toString() {
            if (taken.isEmpty()) return card.toString();
            return card + ":" + taken.stream().map(Card::toString).collect(joining("+"));
        }
    }

    /** All that a seat knows. Piles, sweeps, score and points are by side; with four players, side = seat % 2. */
    record View(
            int dealer,
            List<Card> hand,
            List<Card> table,
            int stock, // The number of cards still to be dealt.
            List<List<Card>> piles,
            List<Integer> sweeps,
            List<Integer> score, // The score before this deal.
            OptionalInt lastCapture, // The side that last took cards.
            List<Played<Move>> history,
            List<Integer> points) { // Empty until the deal is scored.

        static View read(Json json) {
            return new View(
                    json.get("dealer").integer(),
                    json.get("hand").mapTexts(Card::parse),
                    json.get("table").mapTexts(Card::parse),
                    json.get("stock").integer(),
                    json.get("piles").map(pile -> pile.mapTexts(Card::parse)),
                    json.get("sweeps").integers(),
                    json.get("score").integers(),
                    json.get("last_capture").optionalInteger(),
                    Played.readAll(json.get("history"), Move::parse),
                    json.get("points").integers());
        }
    }
}
