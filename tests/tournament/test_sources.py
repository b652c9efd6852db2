"""Bots that are only source code, built with their real compilers."""

import os
import subprocess
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from compiled_bots import C_BOT, GO_BOT, JAVA_BOT, RUST_BOT
from leagues import FIRST, start_league, submit, zipped
from repositories import commit
from support import required_program

from arena.core.errors import InputError
from arena.league.unpack import unpacked
from arena.referee.launch import files
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.languages import LANGUAGES, starter_files
from arena.tournament.config.outlines import java_names
from arena.tournament.config.toolchains import sandboxed_version

BRIEF = {"rules": {"max_deals": 1}, "time_ms": 9000, "duplicate": False}
WITH_HEADER = f'#include "lib/root.h"\n{C_BOT}'
HEADERS = {
    "lib/root.h": '#include "../maths.h"\ndouble root(double x) { return cbrt(x); }',
    "maths.h": "#include <math.h>",
}


@pytest.fixture
def read(arena, monkeypatch):
    """Read a bot as a command would."""
    for program in ("cc", "c++", "javac", "rustc", "go"):
        required_program(program)
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    monkeypatch.chdir(arena.folder)
    return lambda word: named_bot("BOT", word, "skopa", print)


def entered(arena, name, content):
    """Return the bot that a league makes of an upload."""
    (scratch := arena.folder / "scratch" / name).mkdir(parents=True)
    return unpacked(str(arena.write(f"sent/{name}", content)), scratch, "skopa", 1, print)


def test_a_source_of_any_name_plays_in_the_sandbox(arena, read, confinement):
    java = f"// Ana Kovačić's class Bot {{\npackage hr.ana;\n{JAVA_BOT}".encode("cp1250")
    sources = {
        **HEADERS,
        "-o.c": WITH_HEADER,
        "@Ana.CXX": C_BOT,
        "horvatana_501_9001_Bot.java": BOM_UTF8 + java,
        "my bot v1.2.rs": RUST_BOT,
        "ana_test.go": GO_BOT,
        "bot.c": C_BOT,  # The copy of -o.c gets this name.
        "Bot.java": starter_files("java")["Bot.java"],
    }
    for name, content in sources.items():
        arena.write(f"subs/{name}", content)
    before = sorted((arena.folder / "subs").rglob("*"))
    report = arena.run("subs/*.*", matches=15, **BRIEF)
    assert len(report["bots"]) == 6 and not any(bot["faults"] for bot in report["bots"])
    assert [each["bot"] for each in report["left_out"]] == ["subs/Bot.java"]
    assert sorted((arena.folder / "subs").rglob("*")) == before


def test_a_source_its_revision_and_an_archive_of_sources_play_without_the_sandbox(arena, read):
    commit(arena, "First", {"bot.c": WITH_HEADER, **HEADERS})
    arena.write("repo/bot.c", C_BOT)
    arena.write("repo/maths.h", "#error This is not committed.")
    program = {"src/a.c": f"int two(void);\nint four(void) {{ return 2 * two(); }}\n{C_BOT}"}
    program |= {"src/b.c": '#include "b.h"\nint two(void) { return TWO; }', "include/b.h": "#define TWO 2"}
    arena.write("several.zip", zipped(program))
    report = arena.run("repo/bot.c", "repo/bot.c@HEAD", "several.zip", matches=2, sandbox=False, **BRIEF)
    assert len(report["bots"]) == 3 and not any(bot["faults"] for bot in report["bots"])
    assert sorted(os.listdir(arena.folder / "repo")) == [".git", "bot.c", "lib", "maths.h"]


def test_a_sources_files_are_itself_and_its_own_headers(arena, read):
    others = "rival.c", "../outside.h", "link.h", "missing.h"
    source = arena.write("subs/a.c", WITH_HEADER + "".join(f'#include "{name}"\n' for name in others))
    for name, text in (HEADERS | dict.fromkeys(["rival.c", "../outside.h", "unused.h"], "")).items():
        arena.write(f"subs/{name}", text)
    (arena.folder / "subs/link.h").symlink_to("../outside.h")
    bot = read("subs/a.c")
    assert [os.path.relpath(path, bot.home) for path in files.walk(bot, source)] == ["a.c", *HEADERS]
    arena.write("subs/unused.h", "changed")
    assert read("subs/a.c").fingerprint == bot.fingerprint
    arena.write("subs/maths.h", "changed")
    assert read("subs/a.c").fingerprint != bot.fingerprint


@pytest.mark.parametrize(
    ("content", "names"),
    [(C_BOT, ["a.cpp", "-b.CC"]), (JAVA_BOT, ["First.java", "ana_1_First-1.java"]), (RUST_BOT, ["a.rs", "b c.rs"])],
    ids=["cpp", "java", "rust"],
)
def test_a_league_makes_the_same_entry_whatever_the_file_was_called(arena, read, content, names):
    bots = [entered(arena, name, content) for name in names]
    bots.append(entered(arena, "packed.zip", zipped({f"folder/{names[1]}": content})))
    assert len(set(map(files.fingerprint, bots))) == 1
    assert [bot.name for bot in bots[:2]] == [Path(name).stem for name in names]


def test_a_league_builds_a_source_or_shows_why_it_cannot(arena, read, confinement):
    start_league(arena)
    for name, content in {"ana.c": WITH_HEADER, "ivo.c": "int main(void) { return undeclared; }", **HEADERS}.items():
        arena.write(name, content)
    assert "ana@1" in submit(arena, "ana.c").stdout
    assert "undeclared" in submit(arena, "ivo.c", status=1).stderr


@pytest.mark.parametrize("key", sorted(set(LANGUAGES) - {"python"}))
def test_a_starters_main_file_alone_gets_advice_but_a_starter_needs_no_bot_yaml(arena, read, key):
    required_program("node")
    main = Path(LANGUAGES[key].main_file)
    starter = starter_files(key)
    with pytest.raises(InputError, match="send the folder as a zip"):
        entered(arena, f"ana_{main.name}", starter[str(main)])
    del starter["bot.yaml"]
    bot = entered(arena, "whole.zip", zipped(starter))
    assert f"./{main}" in (*bot.build, *bot.run)


@pytest.mark.parametrize(
    ("members", "used"),
    [
        ({"bot.c": C_BOT, "test.c": C_BOT, "cards.c": "// int main() {}"}, ["./bot.c", "./cards.c"]),
        ({"a.c": f'#include "b.c"\n{C_BOT}', "b.c": ""}, ["./a.c"]),
        ({"a.go": GO_BOT, "b.go": "", "b_test.go": "", "inner/c.go": ""}, ["./a.go", "./b.go"]),
        ({"bot.c": C_BOT, "plot.py": ""}, ["./bot.c"]),
        ({"player.py": FIRST, "fast.c": C_BOT}, ["./player.py"]),
        ({"bot.c": "#!/bin/sh"}, ["./bot.c"]),
        ({"a.c": C_BOT, "b.c": C_BOT}, None),
        ({"a.c": C_BOT, "b.go": ""}, None),
        ({"a.py": "", "b.py": "", "fast.c": ""}, None),
    ],
)
def test_an_archive_needs_a_bot_yaml_only_if_its_program_is_not_obvious(arena, read, members, used):
    arena.write("sent.zip", zipped(members))
    if used is None:
        with pytest.raises(InputError, match=r"needs a bot\.yaml"):
            read("sent.zip")
    else:
        bot = read("sent.zip")
        assert [word for word in (*bot.build, *bot.run) if word[2:] in members] == used


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("class A { public class B {} } class C { static void main(String... a) {} }", (None, "C")),
        ("public final class A { static class B { public static void main(String[] a) {} } }", ("A", "A$B")),
        ("class T { void main() {} } public record R(int x) { void main() {} }", ("R", "R")),
        (
            'package a.b; public class A { char c = \'"\'; var o = A.class; String s = "}"; void main(',
            ("A", "a.b.A"),
        ),
        ("/* public class A { void main() {} } */ public class B {}", ("B", None)),
    ],
)
def test_java_is_named_by_its_contents(tmp_path, source, names):
    (tmp_path / "any.java").write_text(source)
    assert java_names(tmp_path / "any.java") == names


def test_a_source_that_cannot_be_built_is_refused_with_the_cause(arena, read, monkeypatch):
    arena.write("Util.java", "class Util {}")
    arena.write("folder/bot.yaml", "run: a.rs")
    arena.write("folder/a.rs", RUST_BOT)
    with pytest.raises(InputError, match=r"'Util\.java' has no class with"):
        read("Util.java")
    with pytest.raises(InputError, match="is Rust source, so `run` cannot start it"):
        read("folder")
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(InputError, match=r"'a\.rs' is in Rust, and needs rustc, which is not on the PATH"):
        read("folder/a.rs")


def test_threads_find_each_toolchain_and_leave_other_children_alone(read, confinement):
    required_program("node")
    required_program("cargo")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as running, subprocess.Popen(["false"]) as ended:
        with ThreadPoolExecutor(2) as threads:
            versions = list(threads.map(sandboxed_version, LANGUAGES.values()))
        assert running.poll() is None and ended.wait() == 1
    assert all(versions) and versions[0].startswith("Python 3.")


def test_a_compiler_that_only_tells_its_version_does_not_count(arena, monkeypatch, confinement):
    arena.write("tools/bin/cc", '#!/bin/sh\n[ "$1" = --version ] && echo "cc 12.0"').chmod(0o755)
    monkeypatch.setenv("PATH", f"{arena.folder}/tools/bin:{os.environ['PATH']}")
    assert sandboxed_version(LANGUAGES["c"]) is None
