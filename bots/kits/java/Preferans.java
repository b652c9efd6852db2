import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** The cards, moves and views of Preferans. {@code parse} and {@code toString} convert from and to their text. */
final class Preferans {
    private static final String SUITS = "SDHC";
    private static final String RANKS = "789TJQKA";

    enum Suit { SPADES, DIAMONDS, HEARTS, CLUBS }

    enum Contract {
        SPADES, DIAMONDS, HEARTS, CLUBS, BETL, SANS;

        /** The number that is bid for it, from 2 to 7. */
        int number() { return ordinal() + 2; }
    }

    enum Phase { BID, IGRA, DISCARD, CONTRACT, DEFEND, KONTRA, PLAY, OVER }

    enum Kind {
        PASS, BID, HOLD, IGRA, DISCARD, CONTRACT, DEFEND, STAY, CALL, KONTRA, REKONTRA, SUBKONTRA, MORTKONTRA, PLAY
    }

    /** The rank is from 7 to 14, which is the ace. */
    record Card(int rank, Suit suit) {
        static Card parse(String text) {
            return new Card(7 + RANKS.indexOf(text.charAt(0)), Suit.values()[SUITS.indexOf(text.charAt(1))]);
        }

        /** From 0 to 31, in the order of sorted lists. */
        int index() { return 8 * suit.ordinal() + rank - 7; }

        @Override
        public String toString() { return "" + RANKS.charAt(rank - 7) + SUITS.charAt(suit.ordinal()); }
    }

    /**
     * A move such as "pass", "bid:3", "discard:7S+8H", "contract:sans" or "7S".
     *
     * @param number from 2 to 7 for a bid or a hold, and otherwise 0
     * @param contract what a contract or a named igra names
     * @param cards the card played, or the two discarded. Another seat's discard has none.
     */
    record Move(Kind kind, int number, Optional<Contract> contract, List<Card> cards) {
        static Move parse(String text) {
            if (text.length() == 2) return new Move(Kind.PLAY, 0, Optional.empty(), List.of(Card.parse(text)));
            String[] words = text.split(":");
            Kind kind = named(Kind.class, words[0]);
            if (words.length == 1) return new Move(kind, 0, Optional.empty(), List.of());
            return switch (kind) {
                case BID, HOLD -> new Move(kind, Integer.parseInt(words[1]), Optional.empty(), List.of());
                case DISCARD -> new Move(
                        kind, 0, Optional.empty(), Arrays.stream(words[1].split("\\+")).map(Card::parse).toList());
                default -> new Move(kind, 0, Optional.of(named(Contract.class, words[1])), List.of());
            };
        }

        @Override
        public String toString() {
            if (kind == Kind.PLAY) return cards.get(0).toString();
            if (number > 0) return word(kind) + ":" + number;
            if (contract.isPresent()) return word(kind) + ":" + word(contract.get());
            if (cards.isEmpty()) return word(kind);
            return word(kind) + ":" + cards.stream().map(Card::toString).collect(joining("+"));
        }
    }

    /** All that a seat knows. Tricks, bula and refas are by seat. */
    record View(
            int dealer,
            Phase phase,
            List<Card> hand,
            int bid, // The highest bid, or 0 before the first.
            OptionalInt declarer,
            List<Card> talon, // Empty unless this seat has seen it.
            List<Card> discard, // Empty unless this seat has seen it.
            Optional<Contract> contract,
            List<Integer> defending, // The seats that chose to defend.
            List<Played<Card>> trick,
            List<Integer> tricks,
            List<Integer> bula,
            List<Integer> refas,
            List<List<Integer>> supe, // supe.get(a).get(b) is what seat a has written against seat b.
            List<Played<Move>> history,
            // The rest are sent only in the traditional game.
            boolean igra,
            int kontra, // The level of doubling, 0 to 4.
            OptionalInt doubler,
            OptionalInt caller,
            List<Integer> playing, // The seats that play the cards.
            OptionalInt refasLeft,
            boolean refaGiven) {

        static View read(Json json) {
            return new View(
                    json.get("dealer").integer(),
                    named(Phase.class, json.get("phase").text()),
                    json.get("hand").mapTexts(Card::parse),
                    json.get("bid").integer(),
                    json.get("declarer").optionalInteger(),
                    json.get("talon").mapTexts(Card::parse),
                    json.get("discard").mapTexts(Card::parse),
                    Optional.ofNullable(json.get("contract").text()).map(name -> named(Contract.class, name)),
                    json.get("defending").integers(),
                    Played.readAll(json.get("trick"), Card::parse),
                    json.get("tricks").integers(),
                    json.get("bula").integers(),
                    json.get("refas").integers(),
                    json.get("supe").map(Json::integers),
                    Played.readAll(json.get("history"), Move::parse),
                    !json.get("igra").isNull() && json.get("igra").flag(),
                    json.get("kontra").optionalInteger().orElse(0),
                    json.get("doubler").optionalInteger(),
                    json.get("caller").optionalInteger(),
                    json.get("playing").isNull() ? List.of(0, 1, 2) : json.get("playing").integers(),
                    json.get("refas_left").optionalInteger(),
                    !json.get("refa_given").isNull() && json.get("refa_given").flag());
        }
    }

    private static <E extends Enum<E>> E named(Class<E> type, String word) {
        return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
    }

    private static String word(Enum<?> value) { return value.name().toLowerCase(Locale.ROOT); }
}
