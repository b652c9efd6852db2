import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** All of JSON, with no dependency, so that the bot also builds in a league's sandbox, which has no network. */
@SuppressWarnings("unchecked")
record Json(Object value) {
    static Json parse(String source) {
        var reader = new Reader(source);
        Json parsed = reader.read();
        if (!source.substring(reader.at).isBlank()) throw reader.failure();
        return parsed;
    }

    static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c < 0x20 || c == '"' || c == '\\') quoted.append(String.format("\\u%04x", (int) c));
            else quoted.append(c);
        }
        return quoted.append('"').toString();
    }

    // Each of these throws if the value is of another type.
    boolean flag() { return (Boolean) value; }
    double number() { return (Double) value; }
    long whole() { return (long) number(); }
    String text() { return (String) value; }
    List<Json> list() { return (List<Json>) value; }
    Map<String, Json> fields() { return (Map<String, Json>) value; }
    boolean isNull() { return value == null; }
    int integer() { return (int) number(); }
    OptionalInt optionalInteger() { return isNull() ? OptionalInt.empty() : OptionalInt.of(integer()); }

    // Each of these converts the items of a list. Null is read as an empty list.
    <T> List<T> map(Function<Json, T> read) { return isNull() ? List.of() : list().stream().map(read).toList(); }
    <T> List<T> mapTexts(Function<String, T> parse) { return map(item -> parse.apply(item.text())); }
    List<Integer> integers() { return map(Json::integer); }

    Json get(int place) { return list().get(place); }

    /** A missing field is null. */
    Json get(String key) { return fields().getOrDefault(key, new Json(null)); }

    private static final class Reader {
        private final String source;
        private int at;

        Reader(String source) { this.source = source; }

        RuntimeException failure() { return new IllegalArgumentException("bad JSON at: " + source.substring(at)); }

        Json read() {
            if (take("[")) {
                var items = new ArrayList<Json>();
                while (!take("]")) {
                    if (!items.isEmpty()) expect(",");
                    items.add(read());
                }
                return new Json(items);
            }
            if (take("{")) {
                var fields = new LinkedHashMap<String, Json>();
                while (!take("}")) {
                    if (!fields.isEmpty()) expect(",");
                    expect("\"");
                    String key = restOfText();
                    expect(":");
                    fields.put(key, read());
                }
                return new Json(fields);
            }
            if (take("\"")) return new Json(restOfText());
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("null")) return new Json(null);
            int start = at;
            while (at < source.length() && "+-.0123456789eE".indexOf(source.charAt(at)) >= 0) at++;
            return new Json(Double.parseDouble(source.substring(start, at)));
        }

        private boolean take(String word) {
            while (at < source.length() && " \t\r\n".indexOf(source.charAt(at)) >= 0) at++;
            boolean found = source.startsWith(word, at);
            if (found) at += word.length();
            return found;
        }

        private void expect(String word) {
            if (!take(word)) throw failure();
        }

        private String restOfText() {
            var text = new StringBuilder();
            for (char c; (c = source.charAt(at++)) != '"'; ) {
                if (c != '\\') text.append(c);
                else if ((c = source.charAt(at++)) == 'u') text.append((char) Integer.parseInt(source, at, at += 4, 16));
                else text.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c)));
            }
            return text.toString();
        }
    }
}
