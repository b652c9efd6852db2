"""Maestro's notes, in English or Croatian: what his move does, and by what margin he prefers it."""

from arena.sdk import Ask, SkopaMove, SkopaView

LANGUAGES = "en", "hr"
PRIZES = {"7D": "{} with the lijepa", "7": "{} with a seven", "D": "{} with a dinar", "6": "{} with a six"}
"""A note names the first of these that fits a card won."""
CROATIAN = {
    "{} with the lijepa": "{} s lijepom",
    "{} with a seven": "{} sa sedmicom",
    "{} with a dinar": "{} s dinarom",
    "{} with a six": "{} sa šesticom",
    "clears the table": "čisti stol",
    "takes {} cards": "uzima karte ({})",
    "lays a card down, with no more of its value unseen": "spušta kartu, a sve su ostale te vrijednosti viđene",
    "lays a card down, with {} more of its value unseen": "spušta kartu; neviđenih karata iste vrijednosti: {}",
    "lays a card down": "spušta kartu",
    "the only legal move": "jedini dopušteni potez",
    "{}, against {}": "{}, prema {}",
    "{} after {}": "{} nakon poteza {}",
    "you win the cards {} of the time": "karte dobivaš u {} slučajeva",
    "you win the dinari {} of the time": "dinare dobivaš u {} slučajeva",
    "you win the lijepa {} of the time": "lijepu dobivaš u {} slučajeva",
    "you win the setante {} of the time": "setante dobivaš u {} slučajeva",
    "you win the re bello {} of the time": "re bello dobivaš u {} slučajeva",
    "you end with about {:.1f} skope, against {:.1f}": "imat ćeš oko {:.1f} skope, prema {:.1f}",
    "your napola brings about {:.1f} points, against {:.1f}": "napola ti nosi oko {:.1f} punta, prema {:.1f}",
    "the risk of a skopa is {}, against {}": "opasnost od skope je {}, prema {}",
    "{}; all cards are known, and nothing does better": "{}; sve su karte poznate, i ništa nije bolje",
    "{}; over all the ways that the cards can lie, nothing does better": (
        "{}; gledajući sve moguće rasporede karata, ništa nije bolje"
    ),
    "{}; any other is about as good": "{}; i svaki je drugi potez otprilike jednako dobar",
    "{}; {} is about as good": "{}; otprilike je jednako dobro: {}",
    "{}; about {:.2f} points better than {}": "{}; oko {:.2f} punta bolje nego {}",
}


def say(ask: Ask[SkopaView], english: str, *values: object) -> str:
    if ask.options.get("language") == "hr":
        return CROATIAN[english].format(*values).replace(".", ",")
    return english.format(*values)


def note(ask: Ask[SkopaView], values: dict[str, float], reason: str = "") -> str:
    best, *others = values
    purpose = purpose_of(ask, best)
    if not others:
        return reason or say(ask, "{}; any other is about as good", purpose)
    if (margin := -values[others[0]]) < (0.03 if reason else 0.005) and others[0] not in reason.replace(
        ";", ""
    ).split():
        return say(ask, "{}; {} is about as good", reason or purpose, others[0])
    return reason or say(ask, "{}; about {:.2f} points better than {}", purpose, margin, others[0])


def solved_note(ask: Ask[SkopaView], best: str, is_known: bool) -> str:
    if is_known:
        return say(ask, "{}; all cards are known, and nothing does better", purpose_of(ask, best))
    return say(ask, "{}; over all the ways that the cards can lie, nothing does better", purpose_of(ask, best))


def purpose_of(ask: Ask[SkopaView], text: str) -> str:
    move = SkopaMove.parse(text)
    view = ask.view
    if not move.taken and ask.rules["fifteen"]:  # Equal values mean nothing where cards add up to 15.
        return say(ask, "lays a card down")
    if not move.taken:
        known = [name for cards in (view.hand, view.table, *view.piles) for name in cards]
        unseen = 4 - sum(name[:-1] == move.card[:-1] for name in known)
        if not unseen:
            return say(ask, "lays a card down, with no more of its value unseen")
        return say(ask, "lays a card down, with {} more of its value unseen", unseen)
    won = [move.card, *move.taken]
    action = say(ask, "clears the table" if len(move.taken) == len(view.table) else "takes {} cards", len(won))
    for key, words in PRIZES.items():
        if any(key in (name, name[:-1], name[-1]) for name in won):  # The key is a card, a value or a suit.
            return say(ask, words, action)
    return action
