"""Each version of a bundled bot plays exactly as it always has.

A failure here means that a change has altered a bot's play. Undo it, or raise `version` in that bot's bot.yaml and
add the new version's digest. `random`, `greedy`, `expert`, `mika` and `zika` are people's baselines, so under the
rules of these forms they stay at version 1.
"""

import hashlib
import json

import pytest
import yaml
from support import RELEASED_FORMS, ROOT, VARIANT_FORMS

from arena.learning.weights import read_weights

DIGESTS = {
    ("random", 1): ["48f3643306226dcd", "57b8ba0c2507623e"],
    ("greedy", 1): ["4cb30918eaf70066", "39a49d33409b8223"],
    ("expert", 1): ["6752b9d5554b8af7", "d1f35eb65a75a6fe"],
    ("mika", 1): ["bfc2d5ba4df76616", "59cb654be0e18bd0"],
    ("zika", 1): ["888f6500ea1abade", "f62c99fa7e2cec02"],
}
"""Each has a digest for the first forms, and one for the variants."""
MATCHES = {"expert": 1, "zika": 1}
"""The strong bots play at their default effort, which takes long enough in one match of each form."""
CHAMPIONS = {"maestro": (2, "bc6a379d2f4e8d39"), "pera": (2, "62c6a8e6692bd100")}
"""Their close choices can turn on how a processor rounds, so a version is pinned by its weights, and its
inputs in test_champion_inputs.py."""


@pytest.mark.parametrize("in_variants", [False, True])
@pytest.mark.parametrize("name", sorted({path.parent.name for path in ROOT.glob("bots/*/bot.yaml")} - set(CHAMPIONS)))
def test_a_version_of_a_bundled_bot_keeps_its_moves_and_notes(arena, name, in_variants):
    manifest, digest = yaml.safe_load((ROOT / "bots" / name / "bot.yaml").read_text()), hashlib.sha256()
    for game, rules in VARIANT_FORMS if in_variants else RELEASED_FORMS:
        if game in manifest.get("games", [game]):
            rules = {**rules, "max_deals": 3 if game == "skopa" else 6}
            keys = {"matches": MATCHES.get(name, 60), "duplicate": False, "time_ms": 600_000, "seed": 2026}
            folder = arena.run(name, name, game=game, rules=rules, **keys)["folder"]
            deals = [deal for record in arena.records(folder) for deal in record["deals"]]
            digest.update(json.dumps([(deal["moves"], deal.get("notes")) for deal in deals]).encode())
    assert digest.hexdigest()[:16] == DIGESTS[name, manifest.get("version", 1)][in_variants]


@pytest.mark.parametrize("name", CHAMPIONS)
def test_a_version_of_a_champion_keeps_its_weights(name):
    version = yaml.safe_load((ROOT / "bots" / name / "bot.yaml").read_text())["version"]
    arrays = sorted(read_weights(ROOT / "bots" / name / "weights.npz").arrays.items())
    digest = hashlib.sha256(b"".join(values.tobytes() for _, values in arrays)).hexdigest()[:16]
    assert (version, digest) == CHAMPIONS[name]
