/** A move, with a note that is cut to 200 characters. */
record Choice<M>(M move, String note) {
    Choice(M move) { this(move, ""); }
}
