"""The words of Preferans: what players type for cards and moves, the Serbian texts, and the web table's phrases."""

from arena.games.parts.presenter import PagePhrase


def _by_word(names: dict[str, str]) -> dict[str, str]:
    """Invert a mapping from each meaning to its space-separated words."""
    return {word: meaning for meaning, words in names.items() for word in words.split()}


RANKS = {rank: rank for rank in "789"} | _by_word(
    {"T": "t 10", "J": "j jack zandar pub", "Q": "q queen dama", "K": "k king kralj", "A": "a ace as kec"}
)
RANKS |= _by_word({"7": "sedmica sedam", "8": "osmica osam", "9": "devetka devet", "T": "desetka deset"})
SUITS = _by_word({"S": "s ♠ pik spades", "D": "d ♦ karo diamonds", "H": "h ♥ herc hearts", "C": "c ♣ tref clubs"})
MOVES = {
    "pass": {"pass", "dalje", "moze", "no", "ne"},
    "bid": {"bid", "yes", "da"},
    "hold": {"hold", "moje", "yes", "da"},
    "defend": {"defend", "dolazim", "dodjem", "pratim", "yes", "da"},
    "stay": {"stay", "ne dolazim", "ne dodjem", "ne pratim", "ne", "no", "dalje", "pass"},
    "igra": {"igra"},
    "call": {"call", "zovem", "zovem partnera", "idemo zajedno"},
    "kontra": {"kontra", "contra", "double"},
    "rekontra": {"rekontra", "re", "redouble"},
    "subkontra": {"subkontra", "sub"},
    "mortkontra": {"mortkontra", "mort"},
}
NUMBERS = {2: "dva", 3: "tri", 4: "cetiri", 5: "pet", 6: "sest", 7: "sedam"}

# The page links the word "igra" to the contract without the talon, so no phrase uses it as a verb or for any game.
SERBIAN = {
    "Trick": "Štih",
    "Last trick": "Poslednji štih",
    "Discard": "Škart",
    "Bid {}": "Licitirano {}",
    "Auction": "Licitacija",
    "bid {}": "{}",
    "moje (hold {})": "moje {}",
    "discard {}": "škartiraj {}",
    "dalje (pass)": "dalje",
    "dolazim (defend)": "dolazim",
    "ne dolazim (stay)": "ne dolazim",
    "može (pass)": "može",
    "zovem (call my partner)": "zovem",
    "igra (no talon)": "igra",
    "discards {}": "škartira {}",
    "discards two cards": "škartira dve karte",
    "bids {}": "licitira {}",
    "declares {}": "najavljuje {}",
    "plays {}": "baca {}",
    "says {}": "kaže: {}",
    "{} takes the talon {}": "{} uzima talon {}",
    "trick to {} ({})": "štih nosi {} ({})",
    "All passed: a refa for each.": "Svi su rekli dalje: svako piše refu.",
    "All passed, and no refa may be written.": "Svi su rekli dalje, a refa se više ne piše.",
    "Nobody doubled pik: a refa for each.": "Pik bez kontre: svako piše refu.",
    " {} doubled, and pays.": " {} pada na kontri.",
    "{} sits out": "{} pauzira",
    "sits out": "pauzira",
    "only follows": "samo baca",
    "Your partner has brought you in.": "Partner te je pozvao.",
    "You risk nothing in this deal, but all three play their cards.": "Ništa ne rizikuješ, ali karte bacaju svi.",
    "called in": "pozvan",
    "{} makes {}": "{} prolazi: {}",
    "{} fails in {}": "{} pada: {}",
    " without play, as nobody doubled and no refa may be written.": " bez igre: nema kontre, a refa se više ne piše.",
    " Play stops at the defenders' fifth trick.": " Staje se na petom štihu odbrane.",
    "refe left {}": "preostale refe {}",
    " without play.": " bez igre.",
    " with {} of the tricks.": " (štihova: {}).",
    " {} defends with {}.": " {} prolazi u odbrani ({}).",
    " {} defends with {}, too few.": " {} pada u odbrani ({}).",
    "Supe on {}": "Supe: {}",
    "Score": "Rezultat",
    "declarer": "nosilac",
    "defends": "dolazi",
    "tricks {}": "štihovi {}",
    "dealer": "deli",
    "Value of {}": "Vrednost igre {}",
    "Refa of {}": "Refa: {}",
    "Refa of {}, for the declarer alone": "Refa: {}, samo za nosioca",
    "The bule stop at a sum of zero": "Bule staju kad im je zbir nula",
    "A bula stops at zero": "Bula staje na nuli",
    "{} may take no trick": "{} ne sme da odnese štih",
    "{} needs {}": "{} mora da odnese {}",
    "{} needs {} with the partner": "{} mora sa partnerom da odnese {}",
    "{} has no duty": "{} nema obavezu",
    "{} doubled, and must bring the betl down": "{} kontrira i mora da obori betl",
    "took {}": "nosi {}",
    "took {}, but four together": "nosi {}, ali zajedno četiri",
    "Refe of {}": "Refe: {}",
    "Bula of {}": "Bula: {}",
    "Supe of {} on {}": "Supe: {} → {}",
    "Rounded to add up to zero, with the spare points to the highest": (
        "Zaokruženo da zbir bude nula, a višak ide najboljima"
    ),
    "Score = 10 × (mean bula − own bula) + own supe − supe against": (
        "Rezultat = 10 × (prosečna bula − svoja bula) + svoje supe − supe protiv"
    ),
}

PAGE_PHRASES = {
    "description": PagePhrase(
        "Bids, tricks and bule, for three.",
        "Licitacija, štihovi i bule, utroje.",
        "Licitacija, štihovi i bule, utroje.",
    ),
    "champion": PagePhrase(
        "The champion, trained by self-play.",
        "Šampion, koji je učio sam protiv sebe.",
        "Prvak, koji je učio sam protiv sebe.",
    ),
    "bula": PagePhrase("Bula", "Bula", "Bula"),
    "variant.usual": PagePhrase("Simplified", "Pojednostavljeni", "Pojednostavljeni"),
    "variant.usual.rules": PagePhrase(
        "Always with the talon, and never doubled.", "Uvek sa talonom, bez kontre.", "Uvijek s talonom, bez kontre."
    ),
    "variant.traditional": PagePhrase("Traditional", "Tradicionalni", "Tradicionalni"),
    "variant.traditional.rules": PagePhrase(
        "With igra, kontra and calling a partner.", "Sa igrom, kontrom i zvanjem.", "S igrom, kontrom i zvanjem."
    ),
    "prompt.discard": PagePhrase(
        "Choose two cards to discard", "Izaberi dve karte za škart", "Odaberi dvije karte za škart"
    ),
    "prompt.contract": PagePhrase("Name your game", "Šta igraš?", "Što igraš?"),
}
