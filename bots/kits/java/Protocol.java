import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/** The bot's side of the protocol: one JSON request to a line on stdin, and one reply to each on stdout. */
final class Protocol {
    /** How to read one game's views and moves, and how to choose in it. */
    record Player<V, M>(
            Function<Json, V> readView, Function<String, M> parseMove, Function<Ask<V, M>, Choice<M>> choose) {
        /** Return the fields of the reply that follow its id. */
        String answer(Json request, Json hello) {
            Choice<M> choice = choose.apply(new Ask<>(
                    request.get("match").whole(),
                    request.get("deal").integer(),
                    request.get("seat").integer(),
                    request.get("seed").integer(),
                    request.get("time_ms").integer(),
                    request.get("bank_ms").isNull() ? 0 : request.get("bank_ms").integer(),
                    readView.apply(request.get("view")),
                    request.get("legal").mapTexts(parseMove),
                    hello.get("rules"),
                    hello.get("options"),
                    request));
            String note = choice.note().isEmpty() ? "" : ",\"note\":" + Json.quote(choice.note());
            return ",\"move\":" + Json.quote(choice.move().toString()) + note + statsField(choice.stats());
        }
    }

    /** Return the reply's {@code stats} field, or nothing if no number is finite. */
    private static String statsField(Map<String, Double> stats) {
        var field = new StringJoiner(",", ",\"stats\":{", "}").setEmptyValue("");
        stats.forEach((name, value) -> {
            if (Double.isFinite(value)) field.add(Json.quote(name) + ":" + value);
        });
        return field.toString();
    }

    /** Answer requests until the input ends. A game that has no player is refused. */
    static void serve(Map<String, Player<?, ?>> players) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var output = new PrintStream(System.out, true, UTF_8); // It flushes every line.
        Json hello = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json request = Json.parse(line);
            String type = request.get("type").text();
            String fields = "";
            if (type.equals("hello")) {
                hello = request;
                String game = hello.get("game").text();
                if (!players.containsKey(game)) fields = ",\"error\":" + Json.quote("this bot does not play " + game);
            } else if (type.equals("act")) {
                fields = players.get(hello.get("game").text()).answer(request, hello);
            }
            output.println("{\"id\":" + request.get("id").whole() + fields + "}");
        }
    }
}
