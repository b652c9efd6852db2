import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A move, with what the bot has to say about it.
 *
 * @param note is cut to 200 characters
 * @param stats at most 8 names of at most 32 characters. NaN and infinities are left out.
 */
record Choice<M>(M move, String note, Map<String, Double> stats) {
    Choice(M move) { this(move, ""); }
    Choice(M move, String note) { this(move, note, Map.of()); }

    /** Return a copy with a named number, which replaces any other of that name. */
    Choice<M> withStat(String name, double value) {
        var more = new LinkedHashMap<>(stats);
        more.put(name, value);
        return new Choice<>(move, note, more);
    }
}
