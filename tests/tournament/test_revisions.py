"""A git revision is a bot."""

import json
import shutil

import pytest
from leagues import FIRST, LAST, shown, submit
from repositories import commit, git
from support import by_name

ONE_DEAL = {"rules": {"max_deals": 1}, "matches": 2}
SAYING = """
from arena.sdk import serve
from words import WORD
serve(lambda ask: (ask.legal[0], WORD + open("mark.txt").read()))
"""


def notes_by_bot(arena):
    record = arena.records()[0]
    deal = record["deals"][0]
    return {record["seats"][deal["moves"][int(move)][0]]: note for move, note in deal["notes"].items()}


@pytest.mark.parametrize("path", ["repo/a@b/my bot", "repo/a@b/my bot/bot.py"])
def test_a_file_or_folder_plays_as_it_was_with_all_that_lay_beside_it(arena, path):
    files = {"bot.yaml": "run: bot.py", "bot.py": SAYING, "words.py": "WORD = 'old'", "mark.txt": "1"}
    files[".gitattributes"] = "mark.txt export-ignore"
    old = commit(arena, "The first \x1b[2J try", {f"a@b/my bot/{name}": text for name, text in files.items()})
    commit(arena, "Second", {"a@b/my bot/words.py": "WORD = 'new'"})
    arena.write("repo/a@b/my bot/mark.txt", "2")
    index = (arena.folder / "repo" / ".git" / "index").read_bytes()
    report = arena.run(path, f"{path}@main@{{1}}", **ONE_DEAL)
    name = "bot" if path.endswith(".py") else "my bot"
    assert notes_by_bot(arena) == {name: "new2", f"{name}@{old[:7]}": "old1"}
    assert [by_name(report)[each]["commit"] for each in (name, f"{name}@{old[:7]}")] == [None, old]
    table = arena("report").stdout
    assert f"{name}@{old[:7]} (The first" in table and "\x1b" not in table
    assert (arena.folder / "repo" / ".git" / "index").read_bytes() == index
    assert (arena.folder / "repo" / "a@b" / "my bot" / "mark.txt").read_text() == "2"


def test_an_uncommitted_change_is_compared_from_within_the_bot_and_builds_are_shared(arena):
    build = f"build: sh -c 'echo >> {arena.folder}/builds'\nrun: bot.py"
    commit(arena, "Start", {"bot.yaml": build, "bot.py": FIRST})
    commit(arena, "Change", {"bot.py": LAST})
    commit(arena, "Undo", {"bot.py": FIRST})
    arena.write("repo/bot.py", LAST + "# Uncommitted.\n")
    arena.folder, top = arena.folder / "repo", arena.folder
    for old in (".@HEAD", ".@HEAD~2"):
        done = arena("compare", ".", old, "--game", "skopa", "--matches", 4, "--rule", "max_deals=1", "--workers", 1)
        assert "repo vs repo@" in done.stdout and "changed" not in done.stderr
    arena.folder = top
    assert len((top / "builds").read_text()) == 2


def test_a_path_that_exists_wins_and_a_deleted_file_is_found(arena):
    old = commit(arena, "Start", {"gone.py": FIRST, "bot@HEAD/bot.yaml": "run: bot.py", "bot@HEAD/bot.py": LAST})
    (arena.folder / "repo" / "gone.py").unlink()
    assert set(by_name(arena.run("repo/gone.py@HEAD", "repo/bot@HEAD", **ONE_DEAL))) == {f"gone@{old[:7]}", "bot@HEAD"}


def test_a_stored_run_finds_its_commit_after_the_branch_has_moved_and_the_cache_is_cleared(arena):
    commit(arena, "Crash", {"bot.py": FIRST.replace('["legal"][0]', '["type"]')})
    arena.run("repo/bot.py@HEAD", "random", **ONE_DEAL)
    commit(arena, "Mend", {"bot.py": FIRST})
    shutil.rmtree(arena.environment["XDG_CACHE_HOME"])
    assert '"act"' in arena("retry", "--match", 0, status=1).stdout.partition("\n<")[2]


def test_a_revision_can_be_checked_and_submitted(league):
    commit(league, "Start", {"ana/bot.yaml": "run: bot.py", "ana/bot.py": FIRST})
    league.write("repo/ana/bot.py", "def (")
    report = league("check", "repo/ana@HEAD", "--game", "skopa", "--rule", "max_deals=1", "--format", "json")
    assert json.loads(report.stdout)["passed"]
    submit(league, "repo/ana@HEAD")
    assert "ana@1" in by_name(shown(league))


def test_what_cannot_be_checked_out_is_refused_with_its_cause(arena):
    head = commit(arena, "Start", {"bot.py": FIRST, "plain/bot.py": FIRST, "bad/bot.yaml": "rnu: x", "sub/bot.py": ""})
    (arena.folder / "repo" / "plain" / "up.py").symlink_to("../bot.py")
    git(arena.folder / "repo", "add", "plain")
    git(arena.folder / "repo", "update-index", "--add", "--cacheinfo", f"160000,{head},sub/library")
    git(arena.folder / "repo", "commit", "-qm", "More")
    arena.write("repo/new.py", FIRST)
    causes = {
        "first.py@HEAD": "is not in a git repository",
        "repo/bot.py@HEAD~9": "has no revision 'HEAD~9'",
        "repo/bot.py@--all": "has no revision '--all'",
        "repo/bot.py@": "has no revision ''",
        "repo/new.py@HEAD": "Was it committed?",
        "repo/plain@HEAD~1": "the folder repo/plain@HEAD~1 has no bot.yaml",
        "repo/plain@HEAD": "'plain/up.py' links outside",
        "repo/bad@HEAD": "repo/bad@HEAD/bot.yaml, line 1",
        "repo/sub@HEAD": "the submodule 'sub/library'",
    }
    for word, cause in causes.items():
        assert cause in arena("check", word, status=2).stderr


def test_a_link_leads_where_it_did_and_never_to_uncommitted_code(arena):
    link = arena.write("repo/broken.py", "def (").with_name("bot.py")
    link.symlink_to("broken.py")
    commit(arena, "Start", {"good.py": FIRST})
    link.unlink()
    link.symlink_to("good.py")
    commit(arena, "Mend", {})
    link.with_name("outside.py").symlink_to(arena.folder / "first.py")
    commit(arena, "Reach out", {})
    for revision, status in (("HEAD~2", 1), ("HEAD~1", 0), ("HEAD", 2)):
        arena("run", arena.config(f"repo/bot.py@{revision}", "random", **ONE_DEAL), status=status)
