import java.util.List;

/**
 * A request for a move.
 *
 * @param match identifies the match. One process plays many at once.
 * @param rules every option of the game, such as {@code rules.get("players").whole()}
 * @param options the bot's own options
 * @param bankMs what is left of the time bank, or 0 if the run has none
 * @param request the request as it came, for any other field
 */
record Ask<V, M>(
        long match, int deal, int seat, int seed, int timeMs, int bankMs, V view, List<M> legal,
        Json rules, Json options, Json request) {}
