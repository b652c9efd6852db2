"""The numbers in Mika's rules of thumb, which options of the same names override. Counts are in tricks."""

from arena.sdk import Hello, Refuse

THRESHOLDS = {
    "bid": 5.9,  # The count, with the talon, that he needs to bid.
    "betl_talon": 0.5,  # What the talon adds in betl.
    "defend": 2.2,  # The count that he needs to defend.
    "defend_alone": 2.8,  # The same, once the other defender has stayed out.
    "void": 0.05,  # The bonus for a discard that empties a suit.
    "blunder": 0.0,  # The share of his cards that he plays at random, to make an easier opponent.
    # The rest are for the traditional game.
    "defend_two": 2.4,  # The count to defend if the other has stayed out, and will not play.
    "igra": 6.0,  # The count to play without the talon.
    "call": 4.0,  # The count to call his partner, when he defends alone.
    "kontra": 4.7,  # The count to double. Each further double needs one more.
    "rekontra": 6.6,  # The count to redouble as declarer.
}


def greet(hello: Hello) -> None:
    for name in THRESHOLDS.keys() & hello.options.keys():
        if type(hello.options[name]) not in (int, float):
            raise Refuse(f"the option {name} must be a number")
        THRESHOLDS[name] = hello.options[name]
    if type(hello.options.get("calls", True)) is not bool:
        raise Refuse("the option calls must be true or false")
