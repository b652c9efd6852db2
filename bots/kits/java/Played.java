import java.util.List;
import java.util.function.Function;

/** A card or a move, with the seat that played it. */
record Played<T>(int seat, T what) {
    static <T> List<Played<T>> readAll(Json json, Function<String, T> parse) {
        return json.map(pair -> new Played<>(pair.get(0).integer(), parse.apply(pair.get(1).text())));
    }
}
