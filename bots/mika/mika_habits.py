"""Mika's rules of thumb are numbers, which his options change. Each counts tricks."""

from arena.sdk import Hello, Refuse

HABITS = {
    "bid": 5.9,  # He bids if he counts this many tricks with the talon.
    "betl_talon": 0.5,  # The talon is worth this many tricks in betl.
    "defend": 2.2,  # He defends if he counts this many tricks.
    "defend_alone": 2.8,  # The same, once the other defender has stayed out.
    "void": 0.05,  # A discard that empties a suit is worth this many tricks more.
    # The rest are for the traditional game.
    "defend_two": 2.4,  # He defends with this many if the other has stayed out, and will not play.
    "igra": 6.0,  # He does without the talon if he counts this many.
    "call": 4.0,  # Having come alone, he calls his partner with this many.
    "kontra": 4.7,  # He doubles with this many, and with one more for each further double.
    "rekontra": 6.6,  # As declarer he doubles back with this many.
}


def greet(hello: Hello) -> None:
    for name in HABITS.keys() & hello.options.keys():
        if type(hello.options[name]) not in (int, float):
            raise Refuse(f"the option {name} must be a number")
        HABITS[name] = hello.options[name]
    if type(hello.options.get("calls", True)) is not bool:
        raise Refuse("the option calls must be true or false")
