import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;

/**
 * A bot for Skopa and Preferans. Change the {@code choose} methods; System.err writes to the run's log.
 *
 * <p>Each returns one of {@code ask.legal()}, and may add a note to show beside it in replays, and stats, which are
 * named numbers. {@code ask.view()} is all that this seat knows. For chance, start from {@code ask.seed()}.
 */
public class Bot {
    /** Take as many cards as possible. */
    static Choice<Skopa.Move> chooseSkopa(Ask<Skopa.View, Skopa.Move> ask) {
        Skopa.Move best = Collections.max(ask.legal(), Comparator.comparingInt(move -> move.taken().size()));
        String note = "takes " + best.taken().size() + " of " + ask.view().table().size();
        return new Choice<>(best, note).withStat("considered", ask.legal().size());
    }

    /** Pass, stay, and play the last card that is allowed. The first move is a pass in igra and kontra too. */
    static Choice<Preferans.Move> choosePreferans(Ask<Preferans.View, Preferans.Move> ask) {
        int place = switch (ask.view().phase()) {
            case DEFEND, PLAY -> ask.legal().size() - 1;
            default -> 0;
        };
        return new Choice<>(ask.legal().get(place));
    }

    public static void main(String[] arguments) throws IOException {
        Protocol.serve(Map.of(
                "skopa", new Protocol.Player<>(Skopa.View::read, Skopa.Move::parse, Bot::chooseSkopa),
                "preferans", new Protocol.Player<>(Preferans.View::read, Preferans.Move::parse, Bot::choosePreferans)));
    }
}
