"""A bot is taken however it was packed, by `run` as by `submit`."""

import io
import json
import os
import random
import shutil
import struct
import subprocess
import sys
import tarfile
import threading
import unicodedata
import zipfile
import zlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from leagues import FIRST, shown, start_league, submit, zipped
from msgspec.structs import replace
from sites import Site
from support import by_name, required_program, wait_until

from arena.core.errors import InputError
from arena.league.unpack import unpacked
from arena.referee.launch import archives
from arena.referee.launch.command import Launch, with_heap_limits
from arena.referee.launch.packages import BoundedCopy, Bounds
from arena.tournament.config.arguments import named_bot
from arena.tournament.store.writer import RunWriter

WEIGHED = {"Žika/bot.yaml": "run: bot.py", "Žika/bot.py": "open('težine.txt')\n" + FIRST, "Žika/težine.txt": "1"}
SCRIPT = '#!/bin/sh\ncd "$(dirname "$0")"\nexec python3 first.py\n'
CRLF = SCRIPT.replace("\n", "\r\n")
GARBAGE = r"""
public class Litter {
    static byte[][] recent = new byte[300][];
    public static void main(String[] words) {
        var input = new java.util.Scanner(System.in);
        while (input.hasNextLine()) {
            for (int i = 0; i < 600; i++) java.util.Arrays.fill(recent[i % 300] = new byte[100_000], (byte) 1);
            String line = input.nextLine();
            String[] legal = line.split("\"legal\":\\[\"");
            String move = legal.length > 1 ? legal[1].split("\"")[0] : "";
            System.out.println("{\"id\":" + line.split("\"id\":")[1].split(",")[0] + ",\"move\":\"" + move + "\"}");
        }
    }
}
"""


def tarred(members, compression="gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname, content = *content, ""
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return data.getvalue()


def unflagged(members, encoding):
    """A zip whose names are bare bytes, as `zip -r` and Windows write them."""
    masks = {name: f"{place}".ljust(len(name.encode(encoding)), "~") for place, name in enumerate(members)}
    data = zipped({masks[name]: content for name, content in members.items()})
    for name, mask in masks.items():
        data = data.replace(mask.encode(), name.encode(encoding))
    return data


def from_winrar(members):
    """A zip whose names have lost their letters, which only an extra field still has."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name.encode("ascii", "replace").decode())
            field = struct.pack("<BL", 1, zlib.crc32(member.filename.encode())) + name.encode()
            member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, content)
    return data.getvalue()


def from_windows(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("/", "\\"), content)  # This gives a mode without the run bit.
    return data.getvalue()


def wheel(folder, name, needs=()):
    about = f"{name}-1.0.dist-info"
    members = {
        f"{name}.py": "".join(f"import {other}\n" for other in needs),
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        + "".join(f"Requires-Dist: {other}\n" for other in needs),
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/RECORD": "",
    }
    (folder / f"{name}-1.0-py3-none-any.whl").write_bytes(zipped(members))


@pytest.fixture
def index(arena):
    """A folder of packages that stands in for the index."""
    (folder := arena.folder / "index").mkdir()
    wheel(folder, "card_sense", ["card_base"])
    wheel(folder, "card_base")
    setup = f"open({str(arena.folder / 'ran')!r}, 'w')"
    (folder / "only_source-1.0.tar.gz").write_bytes(tarred({"only_source-1.0/setup.py": setup}))
    arena.environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
    return folder


@pytest.fixture
def here(arena, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", arena.environment["XDG_CACHE_HOME"])
    monkeypatch.chdir(arena.folder)
    return arena


PACKAGES = {
    "zip -r.zip": unflagged(WEIGHED, "utf-8"),
    "explorer.ZIP": unflagged(WEIGHED, "cp852"),
    "winrar.zip": from_winrar(WEIGHED),
    "finder.zip": zipped({unicodedata.normalize("NFD", name): text for name, text in WEIGHED.items()}),
    "history.zip": zipped({**WEIGHED, "Žika/.git/pack": os.urandom(3 << 20)}),
    "a.tar.gz": tarred({f"./{name}": text for name, text in {**WEIGHED, "Žika/._bot.py": ""}.items()}),
    "a.tar.xz": tarred(WEIGHED, "xz"),
    "misnamed.zip": tarred(WEIGHED, ""),
}


@pytest.mark.parametrize("name", PACKAGES)
def test_every_archive_holds_the_same_bot(here, name):
    here.write(name, PACKAGES[name])
    (scratch := here.folder / "scratch").mkdir()
    bot = unpacked(name, scratch, "skopa", 1, pytest.fail)
    assert sorted(os.listdir(bot.home)) == ["bot.py", "bot.yaml", "težine.txt"]
    assert bot.name == named_bot("BOT", name, "skopa", pytest.fail).name == "Žika"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarred({"../out.py": FIRST}), "outside its folder"),
        (tarred({"/out.py": FIRST}), "outside its folder"),
        (tarred({"a.py": (tarfile.SYMTYPE, "/etc/hostname")}), "links outside"),
        (tarred({"a.py": (tarfile.LNKTYPE, "../first.py")}), "not a file, a folder or a link"),
        (tarred({"a.py": (tarfile.FIFOTYPE, "")}), "not a file, a folder or a link"),
        (tarred({"a/" * 200 + "a.py": FIRST}), "deeper than the limit"),
        (tarred({"a.py": os.urandom(50_000).hex()})[:-9000], "cannot be unpacked"),
        (b"7z\xbc\xaf\x27\x1c", "as a .zip or a .tar.gz"),
        (b"", "as a .zip or a .tar.gz"),
        (tarred({}), "needs a bot.yaml"),
    ],
    ids=range(10),
)
def test_a_bad_archive_is_refused_and_not_kept(here, content, cause):
    here.write("bad.tgz", content)
    with pytest.raises(InputError, match=f"bad.tgz is refused: .*{cause}"):
        named_bot("BOT", "bad.tgz", "skopa", print)
    assert not list(here.folder.parent.glob(f"{here.folder.name}*/**/out.py"))


@pytest.mark.parametrize("packing", ["gz", "bz2", "xz", "zip"])
def test_no_flipped_bit_changes_a_bot(tmp_path, packing):
    members = {"bot.py": FIRST, "weights.txt": random.Random(1).randbytes(20_000).hex()}
    whole = zipped(members) if packing == "zip" else tarred(members, packing)
    refusals = 0
    for place in range(200, len(whole) - 200, len(whole) // 60):
        (path := tmp_path / "bot.tgz").write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            folder = archives.extract(path, BoundedCopy("bot.tgz", tmp_path / str(place), Bounds())).folder
        except InputError:
            refusals += 1
        else:
            assert {name: Path(folder, name).read_text() for name in os.listdir(folder)} == members
    assert refusals > 50


def test_a_plain_tar_that_is_cut_or_has_a_bad_header_is_refused(here):
    whole = tarred({"bot.py": FIRST, "weights.txt": "1"}, "")
    for damaged in (whole[:1024], whole[:1024] + b"W" + whole[1025:]):
        here.write("bot.tar", damaged)
        with pytest.raises(InputError, match="damaged or cut short"):
            named_bot("BOT", "bot.tar", "skopa", print)


@pytest.mark.parametrize("manifest", ["Bot.yml", "BOT.YAML"])
def test_the_letter_case_of_a_manifest_does_not_matter(here, manifest):
    members = {manifest: "{run: a.py, name: found}", "a.py": "", "b.py": "", "Requirements.TXT": "a"}
    here.write("bot.zip", zipped(members))
    for name, text in members.items():
        here.write(f"mine/{name}", text)
    for use in ("bot.zip", "mine", f"mine/{manifest}"):
        bot = named_bot("BOT", use, "skopa", pytest.fail)
        assert (bot.name, bot.requirements) == ("found", ("a",))


@pytest.mark.parametrize("sandbox", [False, True])
def test_bots_from_windows_play_and_their_files_stay_as_they_are(arena, request, sandbox):
    if sandbox:
        request.getfixturevalue("confinement")
    arena.write("zika.zip", PACKAGES["zip -r.zip"])
    arena.write("script.zip", from_windows({"s/bot.yaml": "run: .\\run.sh", "s/run.sh": CRLF, "s/first.py": FIRST}))
    arena.write("bare.tgz", tarred({"main.py": "import helper", "helper.py": FIRST}))
    for name, text in {"bot.yaml": "run: sh go.sh", "go.sh": "\ufeff" + CRLF, "first.py": FIRST}.items():
        arena.write(f"folder/{name}", text)
    for name, text in {"bot.yaml": "run: py -3 bots\\a.py", "bots/a.py": FIRST}.items():
        arena.write(f"slashes/{name}", text)
    script = arena.write("run.sh", CRLF)
    command = {"run": "./run.sh", "files": ["run.sh", "first.py"]}
    config = arena.config(
        "zika.zip", "script.zip", "bare.tgz", "folder", "slashes", command, sandbox=sandbox, matches=30
    )
    done = arena("run", config, "--format", "json")
    bots = by_name(json.loads(done.stdout))
    assert sorted(bots) == ["bare", "folder", "run", "s", "slashes", "Žika"]
    assert all((bot["matches"], bot["faults"]) == (10, 0) for bot in bots.values())
    assert "a backslash is read as a slash here. Write 'bots/a.py'" in done.stderr
    assert script.read_bytes() == CRLF.encode() and not os.access(script, os.X_OK)


def test_check_compare_and_submit_take_an_archive(league):
    league.write("zika.tar.gz", PACKAGES["a.tar.gz"])
    assert (
        "Žika passes"
        in league("check", "zika.tar.gz", "--no-sandbox", "--game", "skopa", "--rule", "max_deals=1").stdout
    )
    assert (
        "Žika" in league("compare", "zika.tar.gz", "random", "--no-sandbox", "--game", "skopa", "--matches", 4).stdout
    )
    assert "Žika@1 is number" in submit(league, "zika.tar.gz").stdout
    league.write("zika.zip", PACKAGES["explorer.ZIP"])
    assert "Nothing has changed" in submit(league, "zika.zip").stderr


def test_a_jar_keeps_its_heap_within_the_memory_limit(arena):
    arena.write("Litter.java", GARBAGE)
    subprocess.run([required_program("javac"), "Litter.java"], cwd=arena.folder, check=True)
    members = {
        "META-INF/MANIFEST.MF": "Main-Class: Litter\n",
        "Litter.class": (arena.folder / "Litter.class").read_bytes(),
    }
    arena.write("litter.jar", zipped(members))
    report = arena.run("litter.jar", "random", matches=2, memory_mb=200, time_ms=9000, rules={"max_deals": 2})
    assert by_name(report)["litter"]["faults"] == 0
    own = ["java", "-Xmx50m", "-jar", "a.jar"]
    assert with_heap_limits(Launch(own, "/", 1000)).command == own
    assert with_heap_limits(Launch(["./run.sh"], "/", 1000)).environment["JAVA_TOOL_OPTIONS"] == "-Xmx836m"


@pytest.mark.parametrize(
    ("manifest", "listed", "expected"),
    [
        (
            "requirements: requirements.txt",
            "a==1  # why\r\n\r\n-r more.txt\r\narena\r\nSkopa_Arena==1\r\n".encode("utf-16"),
            ("a==1", "b"),
        ),
        ("", b"\xef\xbb\xbfa==1 \\\n    --hash=sha256:00 \\\n    --hash=sha256:11\narena[train]>=1", ("a==1",)),
        ("requirements: [c>=2, more.txt]", b"a", ("c>=2", "b")),
        ("requirements: []", b"a", ()),
        ("requirements: requirements.txt", b"a\n--index-url x", "requirements.txt, line 2: .*PIP_INDEX_URL"),
        ("", b"a\n-e .", "requirements.txt, line 2: .*\n.*`requirements: \\[\\]`"),
        ("", "a # čemu".encode("cp1250"), "requirements.txt, line 1: this is not Unicode"),
        ("requirements: requirements.txt", b"-r requirements.txt", "8 nested files"),
        ("requirements: ../outside.txt", b"", "line 2: the bot's folder has no file"),
        ("requirements: a @ file:///a.whl", b"", "addresses"),
        ("requirements: a.tar.gz", b"", "Paths"),
    ],
    ids=range(11),
)
def test_requirements_are_read_as_pip_writes_them(here, manifest, listed, expected):
    files = {"bot.yaml": f"run: a.py\n{manifest}", "a.py": "", "requirements.txt": listed, "more.txt": "b"}
    for name, content in {**files, "../outside.txt": "a"}.items():
        here.write(f"needy/{name}", content)
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            named_bot("BOT", "needy", "skopa", print)
    else:
        assert named_bot("BOT", "needy", "skopa", pytest.fail).requirements == expected


@pytest.mark.parametrize(
    ("manifest", "counts"),
    {
        "run: python3 a.py": True,
        "run: sh go.sh": True,
        "{run: ./player, build: python3 a.py}": True,
        "{run: ./player, build: cc -o player a.c}": False,
        f"run: {sys.executable} a.py": False,
    }.items(),
    ids=range(5),
)
def test_a_requirements_file_counts_wherever_the_arena_provides_the_python(here, manifest, counts):
    members = {"bot.yaml": manifest, "a.py": "", "go.sh": "exec python3 a.py", "requirements.txt": "a"}
    here.write("bot.zip", zipped(members))
    for name, text in members.items():
        here.write(f"mine/{name}", text)
    assert [named_bot("BOT", use, "skopa", print).requirements for use in ("mine", "bot.zip")] == [("a",) * counts] * 2


NEEDY = "import card_sense, arena.sdk\n" + FIRST


def test_requirements_are_installed_once_beside_the_sdk(arena, index):
    arena.write("needy/bot.py", NEEDY)
    arena.write("needy/bot.yaml", "run: bot.py")
    config = arena.config("needy", "random", matches=2)
    assert "`requirements: requirements.txt`" in arena("run", config, status=1).stderr
    arena.write("needy/bot.yaml", "{run: python3 bot.py, requirements: [card-sense, no-such-thing]}")
    assert "No matching distribution found for no-such-thing" in arena("run", config, status=1).stderr
    arena.write("needy/bot.yaml", "{run: python3 bot.py, requirements: card-sense}")
    arena("run", config)
    shutil.rmtree(index)
    arena.write("needy/bot.py", NEEDY + "# The bot changes, and its packages do not.")
    assert by_name(arena.run("needy", "random", matches=2))["needy"]["faults"] == 0


def test_a_league_installs_only_wheels_that_its_organiser_allows(arena, index, confinement):
    start_league(arena, "--allow", "Card_Sense,only-source", "--placement", 4)
    members = {"bot.yaml": "{run: bot.py, requirements: only-source}", "bot.py": NEEDY}
    arena.write("source.zip", zipped(members))
    assert "a league takes no other kind" in submit(arena, "source.zip", status=1).stderr
    assert not (arena.folder / "ran").exists()

    installed = ".venv/lib/python3.12/site-packages/card_sense-1.0.dist-info/REQUESTED"
    members |= {"bot.yaml": "run: .venv/bin/python bot.py", ".venv/pyvenv.cfg": "", installed: ""}
    arena.write("needy.zip", zipped(members))
    refusal = submit(arena, "needy.zip", status=2).stderr
    assert "'.venv' is left out" in refusal and "arena league set ladder --allow card-base" in refusal
    assert (
        "card-base, card-sense"
        in arena("league", "set", "ladder", "--allow", "card-base", "--disallow", "only_source").stdout
    )
    submit(arena, "needy.zip")
    assert by_name(shown(arena))["needy@1"]["matches"] == 4


def tolerant(module):
    """A bot that says whether it has a module, and plays either way."""
    attempt = f"try:\n    import {module}\n    print('has it', file=sys.stderr)\nexcept ImportError:\n    pass\n"
    return f"import sys\n{attempt}{FIRST}"


def has_it(arena, entry):
    log = arena.folder / "ladder" / "logs" / f"{entry}.log"
    return log.exists() and "has it" in log.read_text()


def test_a_bot_never_plays_without_the_packages_that_its_files_ask_for(league, index):
    for name, text in {"bot.yaml": "run: bot.py", "bot.py": tolerant("card_base")}.items():
        league.write(f"needy/{name}", text)
    league.write("needy/requirements.txt", "card-base\npywin32")
    refusal = league("run", league.config("needy", "random", matches=2), status=1).stderr
    assert "No matching distribution found for pywin32" in refusal and "`requirements: []`" in refusal
    league.write("needy/requirements.txt", 'card-base\npywin32; sys_platform == "win32"')
    assert "--allow card-base" in submit(league, "needy", status=2).stderr
    league("league", "set", "ladder", "--allow", "card-base")
    submit(league, "needy")
    assert has_it(league, "needy-1") and "Nothing has changed" in submit(league, "needy").stderr

    # An earlier release took such a bot without its packages.
    with RunWriter(league.folder / "ladder") as store:
        *anchors, entry = store.settings.bots
        bare = replace(entry, requirements=(), requirements_are="implied", visible_packages=None)
        store.add(settings=replace(store.settings, bots=(*anchors, bare)))
    assert "needy@2 is number" in submit(league, "needy").stdout and has_it(league, "needy-2")
    assert "as needy@2" in submit(league, "needy").stderr


@pytest.mark.parametrize("sandbox", ["--sandbox", "--no-sandbox"])
def test_an_entry_imports_only_the_installed_packages_that_are_allowed(arena, request, sandbox):
    start_league(arena, "--placement", 2, sandbox)
    sdk = "import arena.engine, arena.sdk, arena.search.learned, numpy\n"
    if sandbox == "--sandbox":
        request.getfixturevalue("confinement")
        sdk += f"import sys\nsys.path.append({str(Path(yaml.__file__).parents[1])!r})\n"
    arena.write("before.py", sdk + tolerant("yaml"))
    submit(arena, "before.py")
    arena("league", "set", "ladder", "--allow", "PyYAML")
    submit(arena, "before.py")
    assert has_it(arena, "before-2") and not has_it(arena, "before-1")
    assert "as before@2" in submit(arena, "before.py").stderr


@pytest.fixture
def server(arena, index):
    """An index on this machine. It answers 503 to the paths that end as `down` says."""

    class Handler(SimpleHTTPRequestHandler):
        down = ("/", ".whl")

        def do_GET(self):
            self.send_error(503) if self.path.endswith(Handler.down) else super().do_GET()

        def log_message(self, *parts):
            pass

    (index / "card-base").mkdir()
    wheel(index / "card-base", "card_base")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=index)) as running:
        threading.Thread(target=running.serve_forever).start()
        others = {name: value for name, value in arena.environment.items() if not name.startswith("PIP_")}
        address = f"http://127.0.0.1:{running.server_port}/"
        arena.environment = others | {"PIP_INDEX_URL": address, "PIP_RETRIES": "0", "PIP_CONFIG_FILE": os.devnull}
        yield Handler
        running.shutdown()


def test_an_index_that_is_down_is_no_verdict_on_a_bot(arena, server, confinement):
    start_league(arena, "--allow", "card-base,absent", "--placement", 2, "--per-day", 1)
    members = {"bot.yaml": "{run: bot.py, requirements: card-base}", "bot.py": "import card_base\n" + FIRST}
    needy = arena.write("needy.zip", zipped(members))
    for server.down in ("/", ".whl"):
        assert "the package index does not answer" in submit(arena, needy, status=1).stderr
    config = arena.config("needy.zip", "random", "greedy", skip_broken=True)
    assert "the package index does not answer" in arena("run", config, status=1).stderr

    token = arena("league", "invite", "ladder", "ana").stdout.strip()
    site = Site(arena, "league", "serve", "ladder", "--workers", 1, "--per-hour", 0)
    receipt = site.upload(token, needy.read_bytes(), "needy.zip")
    assert site.ended(token, receipt)["state"] == "failed" and site.json("/api/me", token)["submitted_today"] == 0
    server.down = ()
    wait_until(lambda: site.json(f"/api/submissions/{receipt['id']}", token)["state"] == "placed", 90, 0.5)

    arena.write("absent.zip", zipped(members | {"bot.yaml": "{run: bot.py, requirements: absent}"}))
    assert "No matching distribution" in submit(arena, "absent.zip", status=1).stderr
