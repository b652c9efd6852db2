import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** A bot for Skopa and Preferans. Change {@code choose}; System.err writes to the run's log. */
public class Bot {
    /** Return one of "legal". The "view" is all that this seat knows; for chance, start from the "seed". */
    static String choose(Json ask, Json hello) {
        List<String> legal = ask.get("legal").list().stream().map(Json::text).toList();
        if (hello.get("game").text().equals("skopa")) {
            // "7D:3B+4K" takes two cards, and "7D" none.
            return Collections.max(legal, Comparator.comparingInt(move -> move.split("[:+]").length));
        }
        // Pass, stay, and play the last card that is allowed. The first move is a pass in "igra" and "kontra" too.
        String phase = ask.get("view").get("phase").text();
        return legal.get(phase.equals("defend") || phase.equals("play") ? legal.size() - 1 : 0);
    }

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var output = new PrintStream(System.out, true, UTF_8); // It flushes every line.
        Json hello = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json ask = Json.parse(line);
            String type = ask.get("type").text();
            if (type.equals("hello")) hello = ask;
            String move = type.equals("act") ? ",\"move\":" + Json.quote(choose(ask, hello)) : "";
            output.println("{\"id\":" + ask.get("id").whole() + move + "}");
        }
    }
}
