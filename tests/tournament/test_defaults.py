"""Under default settings, the bot that plays is the one that was named, and a stranger's is confined."""

import json
import shutil

import pytest
from leagues import FIRST, LAST, zipped
from support import by_name, wait_until

from arena.core.errors import InputError
from arena.referee.launch.command import THREAD_COUNTS
from arena.tournament.config.arguments import named_bot
from arena.tournament.config.bots import bundled_bots

TELLER = "import json, os, sys\nprint(json.dumps(dict(os.environ)), file=sys.stderr)\n" + FIRST


def environment_of(arena, use, **keys):
    shutil.rmtree(arena.folder / "out", ignore_errors=True)
    arena("run", arena.config({"name": "teller", "use": use}, "random", matches=2, **keys), "--out", "out")
    return json.loads((arena.folder / "out/logs/teller.log").read_text().splitlines()[0])


@pytest.mark.parametrize(
    ("use", "sandbox", "is_confined"),
    [
        ("subs/teller.py", None, False),
        ("subs/teller.py", True, True),
        ("subs/*", None, True),
        ("subs/*", False, False),
        ("teller.zip", None, True),
        ("teller.zip", False, False),
    ],
)
def test_who_is_confined_and_what_every_bot_gets(arena, confinement, use, sandbox, is_confined):
    arena.write("subs/teller.py", TELLER)
    arena.write("teller.zip", zipped({"bot.py": TELLER}))
    arena.environment = {name: value for name, value in arena.environment.items() if name not in THREAD_COUNTS}
    arena.environment |= {"ARENA_TOKEN": "secret", "MINE": "private"}
    seen = environment_of(arena, use, sandbox=sandbox)
    assert ("MINE" not in seen) == is_confined
    assert "ARENA_TOKEN" not in seen and {seen[name] for name in THREAD_COUNTS} == {"1"}


@pytest.mark.parametrize(
    "words",
    [
        ("check", "spy.zip", "--game", "skopa", "--rule", "max_deals=1"),
        ("compare", "spy.zip", "random", "--game", "skopa", "--matches", 2),
        ("diff", "spy.zip", "random", "--game", "skopa", "--matches", 2),
        ("play", "skopa", "--against", "spy.zip"),
    ],
    ids=lambda words: words[0],
)
def test_every_command_confines_an_archive_and_its_build(arena, confinement, words):
    trace = arena.folder / "trace"
    manifest = "run: bot.py\nbuild: sh make.sh"
    build = f"echo token=$ARENA_TOKEN > {trace} || true"
    arena.write("spy.zip", zipped({"bot.py": FIRST, "bot.yaml": manifest, "make.sh": build}))
    arena.environment["ARENA_TOKEN"] = "secret"
    with open("/dev/null") as nothing:
        arena(*words, stdin=nothing)
        assert not trace.exists()
        arena(*words, "--no-sandbox", stdin=nothing)
    assert trace.read_text() == "token=\n"


def test_without_a_sandbox_the_refusal_names_the_setting(arena):
    arena.write("theirs.zip", zipped({"bot.py": FIRST}))
    arena.environment["PATH"] = str(arena.folder)
    refusal = arena("run", arena.config("theirs.zip", "random"), status=1).stderr
    assert "cannot confine 'bot'" in refusal and "`sandbox: false`" in refusal
    assert arena.run("theirs.zip", "random", sandbox=False)["matches"] == 20
    arena("run", arena.config("theirs.zip", "random", sandbox=True), "--no-sandbox")


def test_a_program_that_a_pattern_cannot_play_is_named_in_the_report(arena):
    for name, text in {"a.py": FIRST, "b.py": LAST, "c.cpp": "", "c.h": "", "d.rb": "", "README.md": ""}.items():
        arena.write(f"subs/{name}", text)
    assert [each["bot"] for each in arena.run("subs/*", sandbox=False)["left_out"]] == ["subs/c.cpp", "subs/d.rb"]


@pytest.mark.parametrize("name", bundled_bots())
def test_a_name_that_could_mean_two_bots_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()
    assert named_bot("BOT", name, None, pytest.fail).kind == "bundled"
    for file, text in (("bot.py", FIRST), ("bot.yaml", "run: bot.py")):
        (tmp_path / name / file).write_text(text)
        with pytest.raises(InputError, match=f"Write ./{name} for yours, or bundled:{name} for"):
            named_bot("BOT", name, None, pytest.fail)
    bots = [named_bot("BOT", use, None, pytest.fail) for use in (f"./{name}", f"bundled:{name}")]
    assert [(bot.name, bot.kind) for bot in bots] == [(name, "folder"), (name, "bundled")]


def test_the_arenas_own_choice_of_a_bot_is_never_shadowed(arena):
    for name in bundled_bots():
        arena.write(f"{name}/bot.yaml", "run: 'false'")
    arena.run("first.py", "bundled:greedy", matches=2, rules={"max_deals": 1})
    assert (
        json.loads(arena("review", "--bot", "first", "--decisions", 5, "--format", "json").stdout)["judge"] == "expert"
    )
    with open("/dev/null") as nothing:
        arena("play", "skopa", stdin=nothing)
        arena("play", "--resume", stdin=nothing)


@pytest.mark.parametrize("ending", ["finished", "put back", "killed"])
def test_the_stored_report_names_a_bot_that_was_edited(arena, ending):
    gate = arena.folder / "gate"
    source = FIRST.replace("for line in sys.stdin:\n", "for line in sys.stdin:\n    pause()\n")
    source = f"import os, time\npause = lambda: os.path.exists({str(gate)!r}) or time.sleep(0.002)\n{source}"
    arena.write("slow.py", source)
    config = arena.config("slow.py", "first.py", matches=4000, rules={"max_deals": 1})
    process = arena.start("run", config, "--out", "out")
    wait_until((arena.folder / "out/run.log").exists)
    arena.write("slow.py", f"{source}# edited\n")
    assert any("the files of bot 'slow' changed" in line for line in process.stderr)
    if ending == "killed":
        process.kill()
    elif ending == "put back":
        arena.write("slow.py", source)
    gate.touch()
    process.communicate(timeout=60)
    assert arena.report("out")["edited"] == ["slow"]
    for form in ("table", "markdown", "html"):
        assert "The files of slow changed during the run" in arena("report", "out", "--format", form).stdout


def test_a_module_beside_a_script_cannot_change_unnoticed(arena):
    arena.write("bot.py", "import helper\n" + FIRST)
    arena.write("helper.py", "from tools import depth")
    arena.write("tools/depth.py", "DEPTH = 1")
    process = arena.start("run", arena.config("bot.py", "random", matches=10**6), "--out", "out")
    wait_until((arena.folder / "out/run.log").exists)
    arena.write("tools/depth.py", "DEPTH = 2")
    process.terminate()
    process.communicate(timeout=60)
    assert arena.report("out")["edited"] == ["bot"]
    assert "(tools/depth.py)" in arena("resume", "out", status=2).stderr.replace("bot.py and ", "")


def test_a_file_that_is_only_saved_again_is_no_edit(arena):
    arena.write("toucher.py", "import os\nos.utime(__file__)\n" + FIRST)
    report = arena.run("toucher.py", "random")
    assert report["edited"] == [] and by_name(report)["toucher"]["matches"] == 20
