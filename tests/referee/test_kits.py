"""The starter kits, built with their real toolchains."""

import json
import re
import subprocess
from functools import cache

import pytest
from support import ROOT, required_program

from arena import rule_vectors
from arena.sdk import PreferansView, SkopaMove, SkopaView

TOOLS = {"python": "python3", "js": "node", "c": "cc", "cpp": "c++", "java": "javac", "rust": "cargo", "go": "go"}
AWKWARD = 'a"\\/\b\f\n\r\té€😀 ],}'
UNKNOWN = [-1.5e3, True, False, None, {}, [[]]]

# Each kit is built with one more game, "probe", which reaches what the starter does not. Its player reports the time
# bank and the bot's options, each divided by the seat, so that in seat 0 no number is finite.
# By language: the main file, the text that the player goes in front of, and the player.
PROBES = {
    "js": (
        "bot.mjs",
        "skopa: { types",
        """probe: { types: skopa, choose(ask) {
            const numbers = Object.entries({ bank: ask.bankMs, ...ask.options });
            const stats = Object.fromEntries(numbers.map(([name, value]) => [name, value / ask.seat]));
            return { move: ask.legal[0], stats: { ...stats, never: NaN } };
        } },""",
    ),
    "c": (
        "bot.c",
        '{"skopa", choose',
        '{"probe", choose_probe}, ',
    ),
    "go": (
        "bot.go",
        '"skopa":     player',
        """"probe": player(func(ask *Ask[SkopaView, SkopaMove]) Choice[SkopaMove] {
            seat := float64(ask.Seat)
            stats := Stats{"bank": float64(ask.BankMs) / seat, "never": 0 / (seat - seat)}
            for name, value := range ask.Options {
                stats[name] = value.(float64) / seat
            }
            return Choice[SkopaMove]{Move: ask.Legal[0], Stats: stats}
        }),
        """,
    ),
    "cpp": (
        "bot.cpp",
        '{"skopa", player',
        """{"probe", player(+[](const Ask<skopa::View, skopa::Move>& ask) -> Choice<skopa::Move> {
            if (ask.options.null()) return {ask.legal[0], "a move and a note still compile"};
            Stats stats{{"bank", 1.0 * ask.bank_ms / ask.seat}, {"never", NAN}};
            for (const auto& [name, value] : ask.options.fields()) stats[name] = value.number() / ask.seat;
            return {ask.legal[0], "", stats};
        })},""",
    ),
    "java": (
        "Bot.java",
        '"skopa", new',
        """"probe", new Protocol.Player<Skopa.View, Skopa.Move>(Skopa.View::read, Skopa.Move::parse, ask -> {
            var choice = new Choice<>(ask.legal().get(0)).withStat("bank", 1.0 * ask.bankMs() / ask.seat());
            for (var option : ask.options().fields().entrySet())
                choice = choice.withStat(option.getKey(), option.getValue().number() / ask.seat());
            return choice.withStat("never", Double.NaN);
        }),""",
    ),
    "rust": (
        "src/main.rs",
        '("skopa", protocol',
        """("probe", protocol::player(|ask: &Ask<skopa::View, skopa::Move>| {
            let json::Json::Fields(options) = ask.options else { panic!() };
            let seat = ask.seat as f64;
            let choice = Choice::new(ask.legal[0].clone()).with_stat("bank", ask.bank_ms as f64 / seat);
            let choice = options.iter().fold(choice, |all, (name, value)| all.with_stat(name, value.number() / seat));
            choice.with_stat("never", f64::NAN)
        })),""",
    ),
}
C_PROBE = """static Choice choose_probe(const Ask *ask) {
    const SkopaMove move = skopa_move(ask->legal[0]);
    Choice choice = skopa_choice(&move);
    add_stat(&choice, "never", NAN);
    add_stat(&choice, "bank", 1.0 * ask->bank_ms / ask->seat);
    JSON_EACH(option, ask->options) add_stat(&choice, option->key, option->number / ask->seat);
    return choice;
}
"""


@pytest.mark.parametrize("lang", TOOLS)
def test_a_kit_builds_in_the_sandbox_and_plays_both_games_as_the_python_one_does(arena, lang):
    required_program(TOOLS[lang])
    required_program("bwrap")
    arena("new", "kit", "--lang", lang)
    if lang != "python":
        add_probe(arena, lang)
    python = str(ROOT / "bots" / "kits" / "python")
    for game, rules in (("skopa", {"preset": "escoba"}), ("preferans", {"preset": "traditional"})):
        keys = {"game": game, "rules": rules | {"max_deals": 3}, "matches": 4, "duplicate": False}
        plays = []
        for bot in ("kit", python):
            report = arena.run({"use": bot, "name": "kit"}, "random", sandbox=bot == "kit", **keys)
            plays.append(arena.records(report["folder"]))
        stats = [deal.pop("stats", None) for record in plays[0] for deal in record["deals"]]
        assert any(stats) == (game == "skopa" and lang != "python")
        assert plays[0] == plays[1] and not any(record["faults"] for record in plays[0])
    assert "/results/" in (arena.folder / "kit/.gitignore").read_text() and (arena.folder / "kit/README.md").is_file()
    if lang != "python":
        reads_and_writes_every_kind_of_move(command_of(arena, lang))
        reports_stats_and_reads_the_bank(command_of(arena, lang))


def add_probe(arena, lang):
    name, mark, player = PROBES[lang]
    before, after = (arena.folder / "kit" / name).read_text().split(mark)
    if lang == "c":  # It has no lambdas.
        before = before.replace("int main(", f"{C_PROBE}int main(")
    arena.write(f"kit/{name}", before + player + mark + after)


def command_of(arena, lang):
    if lang == "js":
        return ["node", arena.folder / "kit/bot.mjs"]
    (built,) = (arena.folder.parent / f"{arena.folder.name}-cache").glob(
        "arena/bots/*/*/0/" + {"java": "classes", "rust": "target/release/bot"}.get(lang, "bot")
    )
    return ["java", "-cp", built, "Bot"] if lang == "java" else [built]


def reads_and_writes_every_kind_of_move(command):
    """A kit writes its reply from a typed move, so with one legal move it must give back the same text."""
    lines = [{"type": "hello", "id": 0, "game": AWKWARD}]
    wanted = [{"id": 0, "error": f"this bot does not play {AWKWARD}"}]
    for game, view, move in views_and_moves():
        numbers = dict.fromkeys(["id", "match"], 2**52 + 1) | dict.fromkeys(["deal", "seat", "seed", "time_ms"], 1)
        lines.append({"type": "hello", "id": 0, "game": game, "rules": {}, "options": {}})
        lines.append({"type": "act", **numbers, "view": view, "legal": [move], "x": UNKNOWN})
        reply = {"id": 2**52 + 1, "move": move}
        if game == "skopa":
            reply["note"] = f"takes {len(SkopaMove.parse(move).taken)} of {len(view['table'])}"
            reply["stats"] = {"considered": 1}
        wanted += [{"id": 0}, reply]
    assert replies_to(command, lines) == wanted * 2


def reports_stats_and_reads_the_bank(command):
    vector = next(vector for vector in rule_vectors("skopa", deals=1) if len(vector["legal"]) > 2)
    options = {AWKWARD: 120.5, "whole": -3, "huge": 1e300, "tiny": 5e-324, "exact": 0.1 + 0.2, "__proto__": 2**53}
    hello = {"type": "hello", "id": 0, "rules": {}, "options": options}
    act = dict.fromkeys(["id", "match", "deal", "seat", "seed", "time_ms"], 1)
    act |= {"type": "act", "view": vector["position"], "legal": vector["legal"]}
    lines = [hello | {"game": "skopa"}, act, hello | {"game": "probe"}]
    lines += [act, act | {"bank_ms": 86_400_000}, act | {"seat": 0}]
    _, starter, _, no_bank, bank, none_finite = replies_to(command, lines)[: len(lines)]
    assert starter["stats"] == {"considered": len(vector["legal"])}
    assert no_bank["stats"] == {"bank": 0, **options}
    assert bank["stats"] == {"bank": 86_400_000, **options}
    assert none_finite == {"id": 1, "move": vector["legal"][0]}


def replies_to(command, lines):
    """Send the lines twice, first in ASCII and then in UTF-8."""
    text = "".join(f"{json.dumps(line, ensure_ascii=plain)}\n" for plain in (True, False) for line in lines)
    replies = subprocess.run(command, input=text.encode(), capture_output=True, timeout=20).stdout.splitlines()
    return list(map(json.loads, replies))


@cache
def views_and_moves():
    cases = {}
    for game, rules in (("skopa", {}), ("preferans", {"preset": "traditional"})):
        for vector in rule_vectors(game, rules=rules, deals=1):
            cases |= {(game, move): vector["next"] for move in vector["legal"][-3:]}
    cases["preferans", "discard"] = vector["next"]
    return [(game, view, move) for (game, move), view in cases.items()]


@pytest.mark.parametrize("lang", PROBES)
def test_a_kit_reads_every_field_of_the_views(lang):
    for game, view in (("skopa", SkopaView), ("preferans", PreferansView)):
        (source,) = (ROOT / "bots/kits" / lang).rglob(f"?{game[1:]}.*")
        read = re.findall(r'json(?:\["|\.get\("|\.|, "|:")(\w+)', source.read_text())
        assert set(read) >= set(view.__struct_fields__)


def test_a_starter_goes_into_a_repository_that_has_a_readme(arena):
    arena.write("mine/README.md", "Mine")
    assert "README.md was already there, and is kept" in arena("new", "mine").stderr
    assert (arena.folder / "mine/README.md").read_text() == "Mine" and (arena.folder / "mine/.gitignore").is_file()


def test_a_build_error_shows_the_compilers_words_and_a_missing_toolchain_is_named(arena):
    required_program("c++")
    arena("new", "kit", "--lang", "cpp")
    arena.write("kit/bot.cpp", "int main() { return undeclared_thing; }")
    assert "undeclared_thing" in arena("check", "kit", status=1).stdout
    assert "already exists" in arena("new", "kit", status=2).stderr
    arena.environment["PATH"] = "/nowhere"
    assert "'cargo' is not on the PATH" in arena("new", "other", "--lang", "rust").stderr
    assert "'cargo' is not on the PATH" in arena("check", "other", status=2).stderr
