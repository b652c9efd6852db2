"""The words of Skopa: what players type for cards, the Croatian texts, and the web table's phrases."""

from arena.games.parts.presenter import PagePhrase

# The court cards have the values 8 to 10, but are printed with 11 to 13.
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

PAGE_PHRASES = {
    "description": PagePhrase(
        "Dubrovnik's game of captures, with Triestine cards.",
        "Dubrovačka igra trieštinskim kartama.",
        "Dubrovačka igra trieštinskim kartama.",
    ),
    "champion": PagePhrase(
        "Level with Expert for two players, and stronger for three or four.",
        "Ravan Znalcu udvoje, a jači utroje i učetvoro.",
        "Ravan Znalcu udvoje, a jači utroje i učetvero.",
    ),
    "opponent.Beginner": PagePhrase("Beginner", "Početnik", "Početnik"),
    "opponent.Amateur": PagePhrase("Amateur", "Amater", "Amater"),
    "opponent.Regular": PagePhrase("Regular", "Iskusni", "Iskusni"),
    "opponent.Expert": PagePhrase("Expert", "Znalac", "Znalac"),
    "variant.usual": PagePhrase("Dubrovnik Skopa", "Dubrovačka skopa", "Dubrovačka skopa"),
    "variant.usual.rules": PagePhrase(
        "A card takes its equal, or cards that add up to it.",
        "Karta uzima istu kartu, ili karte čiji je zbir.",
        "Karta uzima istu kartu, ili karte čiji je zbroj.",
    ),
    "variant.scopa": PagePhrase("Scopa", "Scopa", "Scopa"),
    "variant.scopa.rules": PagePhrase("The shorter Italian game.", "Kraća italijanska igra.", "Kraća talijanska igra."),
    "variant.scopone": PagePhrase("Scopone", "Scopone", "Scopone"),
    "variant.scopone.rules": PagePhrase(
        "Two pairs with nine cards each.", "Dva para sa po devet karata.", "Dva para s po devet karata."
    ),
    "variant.napoletana": PagePhrase("Napoletana", "Napoletana", "Napoletana"),
    "variant.napoletana.rules": PagePhrase(
        "A run of dinari from the ace scores, and so does their king.",
        "Boduju se niz dinara od asa i kralj dinara.",
        "Boduju se niz dinara od asa i kralj dinara.",
    ),
    "variant.asso": PagePhrase("Asso piglia tutto", "Asso piglia tutto", "Asso piglia tutto"),
    "variant.asso.rules": PagePhrase("An ace takes the whole table.", "As nosi ceo sto.", "As nosi cijeli stol."),
    "variant.escoba": PagePhrase("Escoba", "Escoba", "Escoba"),
    "variant.escoba.rules": PagePhrase(
        "A card takes the cards that bring it to 15.",
        "Karta uzima karte sa kojima daje 15.",
        "Karta uzima karte s kojima daje 15.",
    ),
}
