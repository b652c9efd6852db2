"""Skopa is translated into Croatian here, and players' words for its cards are listed."""

RANKS = {str(value): str(value) for value in range(1, 11)} | {"11": "8", "12": "9", "13": "10"}
RANKS |= {"as": "1", "ace": "1", "a": "1", "fanat": "8", "konj": "9", "kralj": "10"}
RANKS |= {word: str(value) for value, word in enumerate(("dva", "tri", "cetiri", "pet", "sest", "sedam"), 2)}
CARDS = {"lijepa": "7D", "lijepu": "7D"}
SUITS = {
    word: suit
    for suit, names in {"B": "b bate bata", "D": "d dinari dinara", "K": "k kupe kupa", "S": "s spade spada"}.items()
    for word in names.split()
}

CROATIAN = {
    "score {}": "punti {}",
    "taken {}": "uzeto {}",
    "dealer": "dijeli",
    "Playing to {}": "Igra se do {}",
    "{} in the stock": "u špilu {}",
    "Table": "Stol",
    "Last capture": "Zadnje uzeto",
    "take {1} with {0}": "uzmi {1} kartom {0}",
    "lay down {0}": "spusti {0}",
    "takes {1} with {0}": "uzima {1} kartom {0}",
    "lays down {0}": "spušta {0}",
    "table {}": "stol {}",
    "The last capture, and what was left on the table, went to {}.": "Zadnje uzimanje i ostatak sa stola: {}.",
    "The dealer's opening sweep": "Djeliteljeva skopa sa stola",
    "fifteen takes": "uzima se na petnaest",
    "an ace takes all": "as nosi sve",
    "Sevens": "Sedmice",
    "Cards": "Karte",
    "Deal": "Partija",
    "Total": "Ukupno",
    "Score of {}": "Punti: {}",
    "Setante of {}": "Setante: {}",
    "a suit is missing": "nedostaje boja",
}
