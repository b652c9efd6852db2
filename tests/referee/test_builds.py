"""Whatever an earlier local build has left behind, the bot that plays is the one that the sources describe."""

import os
import shutil
import subprocess
import tarfile
import time
import zipfile

import pytest
from leagues import FIRST, shown, submit
from support import required_program

# Each program says which version it is, and then hands over to a plain bot.
C = """#include <stdio.h>
#include <unistd.h>
#include "version.h"
int main(void) { fputs("version " VERSION "\\n", stderr); execlp("python3", "python3", "first.py", (char *)0); }
"""
HEADER = '#define VERSION "OLD"\n'
JAVA = """public class Bot { public static void main(String[] words) throws Exception {
    System.err.println("version " + Version.name());
    new ProcessBuilder("python3", "first.py").inheritIO().start().waitFor();
} }
"""
SCRIPT = "#!/bin/sh\necho version OLD >&2\nexec python3 first.py\n"
IN_C = {"bot.c": C, "version.h": HEADER}
IN_JAVA = {"Bot.java": JAVA, "Version.java": 'class Version { static String name() { return "OLD"; } }'}
CMAKE = {**IN_C, "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(p C)\nadd_executable(player bot.c)\n"}
PROJECTS = {
    "make": ("make", "./player", {**IN_C, "Makefile": "player: bot.c version.h\n\tcc -o player bot.c\n"}),
    "make, unlisted header": ("make", "./player", {**IN_C, "Makefile": "player: bot.o\n\tcc -o player bot.o\n"}),
    "make, no prerequisites": ("make", "./player", {**IN_C, "Makefile": "player:\n\tcc -o player bot.c\n"}),
    "make, behind a script": (
        "make",
        "sh go.sh",
        {**IN_C, "go.sh": "exec ./player", "Makefile": "player: bot.c\n\tcc -o player bot.c\n"},
    ),
    "make, no prerequisites, behind a script": (
        "make",
        "sh go.sh",
        {**IN_C, "go.sh": "exec ./player", "Makefile": "player:\n\tcc -o player bot.c\n"},
    ),
    "make, a folder": (
        "make",
        "out/player",
        {**IN_C, "Makefile": "out: bot.c\n\tmkdir -p out; cc -o out/player bot.c\n"},
    ),
    "make, a stamp": ("make", "./player", {**IN_C, "Makefile": "done: bot.c\n\tcc -o player bot.c; touch done\n"}),
    "make, a script": ("make", "./player", {"source": SCRIPT, "Makefile": "player: source\n\tinstall source player\n"}),
    "cmake": ("sh make.sh", "out/player", {**CMAKE, "make.sh": "cmake -S . -B out && cmake --build out"}),
    "cmake, in place": ("sh make.sh", "./player", {**CMAKE, "make.sh": "cmake . && make"}),
    "javac": ("javac Bot.java", "java Bot", IN_JAVA),
    "javac, a jar": (
        "make",
        "java -jar bot.jar",
        {**IN_JAVA, "Makefile": "bot.jar:\n\tjavac -d out *.java; jar cfe bot.jar Bot -C out .\n"},
    ),
}


def edited_after_its_build(arena, build, run, sources, misleading):
    folder = arena.folder / "mine"
    for name, text in {**sources, "first.py": FIRST, "bot.yaml": f"run: {run}\nbuild: {build}"}.items():
        arena.write(f"mine/{name}", text)
    subprocess.run(build.split(), cwd=folder, check=True, capture_output=True)
    for name, text in sources.items():
        if "OLD" in text:
            # A checkout or a plain copy can leave a source older than what was built from it.
            moment = time.time() + (-100 if misleading else 100)
            os.utime(arena.write(f"mine/{name}", text.replace("OLD", "NEW")), (moment, moment))
    return folder


def versions_in(log):
    return {line for line in log.read_text().splitlines() if line.startswith("version")}


def versions_played(arena, bot, **keys):
    arena("run", arena.config({"name": "mine", "use": bot}, "random", matches=2, **keys), "--out", "out")
    return versions_in(arena.folder / "out" / "logs" / "mine.log")


@pytest.mark.parametrize("project", PROJECTS)
def test_a_stale_product_never_plays(arena, project):
    required_program(project.partition(",")[0])
    edited_after_its_build(arena, *PROJECTS[project], misleading=True)
    assert versions_played(arena, "mine", rules={"max_deals": 1}) == {"version NEW"}


GENERATED = {
    "bot.c": C,
    "zz.txt": HEADER,
    "Makefile": "player: bot.c version.h weights\n\tcc -o player bot.c\nversion.h: a.txt\n\tcp a.txt version.h\n"
    "weights: zz.txt\n\ttest ! -e weights && touch weights\n",
    "a.txt": HEADER,
}


@pytest.mark.parametrize("packing", ["folder", "zip", "tar", "league"])
def test_only_the_generated_sources_that_are_stale_are_made_again(league, packing):
    required_program("make")
    folder = edited_after_its_build(league, "make", "./player", {**GENERATED, "zz.txt": ""}, misleading=False)
    if packing == "league":
        submit(league, "mine")
        assert versions_in(league.folder / "ladder/logs/mine-1.log") == {"version NEW"} and shown(league)["matches"]
        return
    if packing != "folder":
        shutil.make_archive(folder, packing, folder)
        assert (zipfile.is_zipfile if packing == "zip" else tarfile.is_tarfile)(f"{folder}.{packing}")
    assert versions_played(league, "mine" if packing == "folder" else f"mine.{packing}", sandbox=False) == {
        "version NEW"
    }


def test_data_that_is_computed_from_the_bots_own_script_is_made_again(arena):
    required_program("make")
    sources = {
        "go.sh": "cat table >&2; exec python3 first.py # OLD\n",
        "Makefile": "table: go.sh\n\tsed 's/.*#/version/' go.sh > table\n",
    }
    edited_after_its_build(arena, "make", "sh go.sh", sources, misleading=False)
    assert versions_played(arena, "mine", workers=1) == {"version NEW"}


def test_a_check_fails_on_a_broken_source_and_on_a_build_that_makes_another_program(arena):
    required_program("make")
    edited_after_its_build(arena, *PROJECTS["make"], misleading=True)
    arena.write("mine/Makefile", "other: bot.c\n\tcc -o other bot.c\n")
    assert "did not make './player'" in arena("check", "mine", "--game", "skopa", status=1).stdout
    os.utime(arena.write("mine/bot.c", "#error unfinished\n"), (0, 0))
    arena.write("mine/Makefile", PROJECTS["make"][2]["Makefile"])
    assert "#error unfinished" in arena("check", "mine", "--game", "skopa", status=1).stdout


def test_a_library_that_has_no_source_is_kept(arena):
    required_program("make")
    library = arena.write("mine/secret.c", 'const char *name = "NEW";')
    subprocess.run(["cc", "-c", "secret.c"], cwd=library.parent, check=True)
    library.unlink()
    sources = {**IN_C, "Makefile": "player: bot.c\n\tcc -o player bot.c secret.o\n"}
    edited_after_its_build(arena, "make", "./player", sources, misleading=True)
    assert versions_played(arena, "mine") == {"version NEW"}
