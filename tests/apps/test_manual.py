"""The help, the page that is generated from it, shell completion, and the links between the pages."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import ROOT

from arena.apps.cli.commands import cli
from arena.apps.cli.groups import summary

GENERATOR = runpy.run_path(str(ROOT / "docs" / "generate" / "commands.py"))
COMMANDS = {"arena": cli, **dict(GENERATOR["commands"]("arena", cli))}


def shell(arena, script):
    path = f"{Path(sys.executable).parent}:{arena.environment['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=arena.folder,
        env={**arena.environment, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_page_of_commands_is_current():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert page == GENERATOR["page"](), "run `python docs/generate/commands.py`"


@pytest.mark.parametrize("path", COMMANDS)
def test_a_help_has_an_example_explains_each_option_and_fits_80_columns(path):
    command = COMMANDS[path]
    assert path in command.help.partition("Example:")[2]
    for option in command.params:
        assert isinstance(option, click.Argument) or (option.help and not option.help.startswith("Default"))
    lines = command.get_help(click.Context(command, info_name=path, terminal_width=78)).splitlines()
    assert max(map(len, lines)) <= 80
    for name, inner in getattr(command, "commands", {}).items():
        assert [name, summary(inner)] in [line.split(maxsplit=1) for line in lines]
        assert summary(inner).endswith(".") and not summary(inner).endswith("...")


def test_init_warns_if_a_game_is_given_as_its_path(arena):
    assert "use --game" in arena("init", "preferans").stderr
    assert not arena("init", "skopa").stderr


def test_bash_completes_commands_games_and_bots(arena):
    script = 'eval "$(arena completion bash)"\n'
    for words in ("arena lea", "arena compare gre", "arena check x --game pr"):
        script += f"COMP_WORDS=({words}); COMP_CWORD={words.count(' ')}; _arena_completion arena\n"
    assert shell(arena, script + "echo ${COMPREPLY[*]}").split() == ["league", "greedy", "preferans"]


def prose(page):
    """A page without its blocks of code, in which nothing is a heading or a link."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_links_between_the_docs_lead_somewhere():
    broken = []
    for page in (
        *(ROOT / f"{name}.md" for name in ("README", "CONTRIBUTING", "CHANGELOG")),
        *ROOT.glob("docs/**/*.md"),
    ):
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page.relative_to(ROOT)}: {target}#{anchor}")
    assert not broken, "\n".join(broken)
