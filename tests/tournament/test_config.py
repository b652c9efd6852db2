import random

import pytest
from msgspec.structs import replace
from support import load_config

from arena.core.errors import InputError

CLEAN = """game: skopa
rules:
  players: 3
bots:
  - random
  - name: Žika
    use: greedy
matches: 10000
seed: 10
duplicate: false
"""
START = "game: skopa\nbots: [random, greedy]\n"
BOMB = "x-0: &a0 [aaaaaaaaaa]\n" + "".join(f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.fixture
def load(arena):
    def load(text, name="config.yaml"):
        return load_config(arena.write(name, text), load.warnings.append)

    load.warnings = []
    return load


@pytest.mark.parametrize(
    "variant",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", " \t\n", "  # why\n\n")),
        *(CLEAN.replace("10000", number) for number in ("1e4", "10_000", "10,000", "'10000'", "1.0E+4", "10000.0")),
        CLEAN.replace("game: skopa", "Game: SKOPA").replace("players", "PLAYERS").replace("greedy", "Greedy"),
        CLEAN.replace("seed: 10", "seed: 010").replace("false", "No").replace("Žika", "“Žika”"),
        CLEAN.replace(" ", "\u00a0"),
        f"---\n{CLEAN}schedule: Round Robin\nworkers: Auto\ntime-ms:\nsandbox: ~\n...\n---\n",
        "x-base: &base {use: greedy, name: other}\n" + CLEAN.replace("use: greedy", "<<: *base\n    options:"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, variant):
    assert load(variant) == load(CLEAN)


@pytest.mark.parametrize("encoding", ["cp1250", "cp1252", "cp852", "iso8859-2"])
def test_text_in_a_code_page_is_refused_with_its_line_and_the_cure(load, encoding):
    with pytest.raises(InputError, match=r"config.yaml, line 3: this is not Unicode text.* Save the file as UTF-8"):
        load(f"{START}name: Žika\n".encode(encoding))


def test_defaults(load):
    first = load(START + "rules:\n", "my test.yaml")
    second = load(START, "my test.yaml")
    assert first.seed != second.seed and first.seed > 2**64
    assert replace(first, seed=0) == replace(second, seed=0)
    assert (first.name, first.matches, first.limits.in_flight, first.rules["target"]) == ("my test", 1000, 64, 16)


def test_names_stay_as_typed_and_default_ones_are_numbered(load):
    named = "".join(f"  - {{name: {name}, use: random}}\n" for name in ("no", "007", "1.10", "null", "random#2"))
    bots = load(f"game: skopa\nbots:\n  - random\n  - random\n{named}").bots
    assert [bot.name for bot in bots] == ["random", "random#3", "no", "007", "1.10", "null", "random#2"]


def test_options_get_json_types(load):
    options = "{Depth: 3, n: 1e4, rate: 1.10, on: off, text: '3', day: 2026-01-01, list: [~, -2], big: 1e999}"
    assert load(f"game: skopa\nbots: [random, {{use: random, options: {options}}}]").bots[1].options == {
        "Depth": 3,
        "n": 10000,
        "rate": 1.1,
        "on": False,
        "text": "3",
        "day": "2026-01-01",
        "list": [None, -2],
        "big": "1e999",
    }


def test_paths_with_spaces_and_cyrillic_are_relative_to_the_config(arena):
    arena.write("мој турнир/моји ботови/Жика 1.py", (arena.folder / "first.py").read_text())
    bots = "  - моји ботови\\Жика 1.py\n  - run: \"'моји ботови/Жика 1.py' --fast\"\n"
    config = arena.write("мој турнир/куп.yaml", f"game: skopa\nmatches: 2\nbots:\n{bots}".encode("utf-16"))
    assert "Жика 1#2" in arena("run", config).stdout
    assert arena.report()["name"] == "куп"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (START + "matchs: 10", 3, "Did you mean 'matches'?"),
        (START + "players: 3", 3, "under `rules`"),
        (START + "matches: 1\nMatches: 2", 4, "also on line 3"),
        (START + "rules:\n\tplayers: 3", 4, "tab"),
        (START + "rules:\n  player: 3", 4, "Did you mean 'players'?"),
        (START + "rules:\n  players: 5", 4, "from 2 to 4"),
        (START + "rules:\n  target: 11\n  hand_size: 4", 5, "evenly"),
        (START + "rules: {players:3}", 3, "space missing"),
        (START + "matches: 0", 3, "from 1 to"),
        (START + "matches: 2.5", 3, "whole number"),
        (START + "matches: 1.000", 3, "Did you mean 1000?"),
        (START + "matches: true", 3, "whole number"),
        (START + "seed: 1e999", 3, "whole number"),
        (START + "time_ms: 50ms", 3, "Did you mean 50?"),
        (START + "sandbox: ture", 3, "Did you mean 'true'?"),
        (START + "schedule: gantlet", 3, "Did you mean 'gauntlet'?"),
        (START + "name: !!python/object:os.system x", 3, "not supported"),
        (START + "name: &a [*a]", 3, "alias"),
        (START + "name: " + "[" * 5000, 3, "32 levels"),
        (START + "---\nseed: 1", 4, "second document"),
        (BOMB + START, 7, "aliases expand"),
        ("", 1, "`game` is missing"),
        ("- random", 1, "must be a mapping"),
        ("game: scopa\nbots: [random, random]", 1, "Did you mean 'skopa'?"),
        ("game: skopa\nbots: [random]", 2, "list it twice"),
        ("game: skopa\nbots: random, greedy", 2, "must be a list"),
        ("game: skopa\nbots:\n- random\n- gredy", 4, "Did you mean 'greedy'?"),
        ("game: skopa\nbots:\n- random\n- frist.py", 4, "Did you mean 'first.py'?"),
        ("game: skopa\nbots:\n- random\n- mika", 4, "plays preferans, not skopa"),
        ("game: skopa\nbots:\n- random\n- config.yaml", 4, "not executable"),
        ("game: skopa\nbots:\n- random\n- .", 4, "no bot.yaml"),
        ("game: skopa\nbots:\n- random\n- run: no-such-program x", 4, "not on the PATH"),
        ("game: skopa\nbots:\n- random\n- run: first.py 'x", 4, "closing quotation"),
        ("game: skopa\nbots:\n- random\n- {use: random, run: first.py}", 4, "either"),
        ("game: skopa\nsandbox: on\nbots:\n- random\n- run: first.py", 5, "needs `files`"),
        ("game: skopa\nbots:\n- {name: a, use: random}\n- {name: a, use: random}", 4, "given twice"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_wrong_config_is_refused_with_its_line(load, text, line, words):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert f"config.yaml, line {line}: " in str(refusal.value) and words in str(refusal.value)


def test_a_bot_yaml_gets_the_same_care(arena, load):
    arena.write("mine/bot.py", "")
    arena.write("mine/bot.yaml", "Name: 007\r\nRUN: bot.py\r\ngames:\r\n".encode("utf-16"))
    assert load("game: skopa\nbots: [random, mine]").bots[1].name == "007"
    arena.write("mine/bot.yaml", "run: bot.py\nbiuld: make")
    with pytest.raises(InputError, match=r"bot.yaml, line 2: .* Did you mean 'build'"):
        load("game: skopa\nbots: [random, mine]")


def test_the_command_exits_with_2_and_keeps_escapes_out_of_the_terminal(arena):
    arena.write("config.yaml", START + '"\\e[2J": 1')
    assert "\\x1b[2J" in arena("run", "config.yaml", status=2).stderr
    assert "No such file" in arena("run", "missing.yaml", status=2).stderr
    assert "256 KiB" in arena("run", arena.write("big.yaml", "#" * 300_000), status=2).stderr


def test_mangled_configs_are_read_or_refused_and_nothing_else(load):
    chance = random.Random(1)
    refused = 0
    pieces = [
        *(bytes([byte]) for byte in b"\0\t\n \"'#%&*,-:<>?[\\]{|}~!\xff"),
        b"<<: ",
        b"&a ",
        b"*a",
        b'"\\U0011',
        b"x" * 300,
    ]
    for _ in range(1200):
        data = bytearray(CLEAN.encode())
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice((0, 0, 1, 8))] = chance.choice(pieces)
        try:
            load(bytes(data))
        except InputError:
            refused += 1
    assert 600 < refused < 1200


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_wide_file_that_was_cut_short_is_refused(load, encoding):
    with pytest.raises(InputError, match=f"config.yaml is not readable as {encoding.upper()} text"):
        load(CLEAN.encode(encoding)[:-1])
