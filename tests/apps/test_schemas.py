"""The published schemas against real traffic, records and configs."""

import json

import pytest
import yaml
from jsonschema import Draft202012Validator
from support import ROOT, moody

from arena.apps.schemas import SCHEMAS
from arena.games.registry import find_game, game_names
from arena.tournament.config.load import KEYS

TAP = """
import json, random, sys
for line in sys.stdin:
    ask = json.loads(line)
    reply = {"id": ask["id"], "wants": ["deal_end", "match_end"]}
    if "legal" in ask:
        reply = {"id": ask["id"], "move": random.Random(ask["seed"]).choice(ask["legal"]), "note": "a", "loss": 0}
    with open(TRAFFIC, "a") as file:
        file.write(json.dumps([ask, reply]) + "\\n")
    print(json.dumps(reply), flush=True)
"""


def schema(name):
    found = SCHEMAS[name]()
    Draft202012Validator.check_schema(found)
    return Draft202012Validator(found)


@pytest.mark.parametrize(("game", "rules"), [("skopa", {"players": 4}), ("preferans", {})])
def test_real_traffic_and_records_fit_and_every_field_is_described(arena, game, rules):
    traffic = arena.folder / "traffic.jsonl"
    arena.write("tap.py", f"TRAFFIC = {str(traffic)!r}{TAP}")
    arena.run("tap.py", moody("illegal"), game=game, rules={**rules, "max_deals": 2}, matches=2, bank_ms=5)
    arena("review", "--bot", "tap", "--judge", "tap.py", "--decisions", 2)
    requests, replies, records = map(schema, ("request", "reply", "record"))
    exchanges = list(map(json.loads, traffic.read_text().splitlines()))
    assert {ask["type"] for ask, _ in exchanges} == {"hello", "act", "judge", "deal_end", "match_end"}
    parts = requests.schema["$defs"]
    for ask, reply in exchanges:
        requests.validate(ask)
        replies.validate(reply)
        assert set(ask.get("view", ())) <= set(parts[f"{game}_view"]["properties"])
    act = next(ask for ask, _ in exchanges if ask["type"] == "act")
    assert set(act) == {"type", "id", *parts["act"]["properties"]}
    assert not requests.is_valid({**act, "view": {**act["view"], "hand": ["ace"]}})
    for record in arena.records():
        records.validate(record)
        assert set(record) == set(records.schema["properties"]) and not records.is_valid({**record, "deals": [{}]})
    assert json.loads(arena("schema", "record").stdout) == records.schema


def test_the_config_schema_takes_every_example_and_knows_every_key():
    configs = schema("config")
    manifests = schema("bot")
    for path in (*ROOT.glob("configs/*.yaml"), *ROOT.glob("benchmarks/ladder/*.yaml")):
        configs.validate(yaml.safe_load(path.read_text()))
    for path in ROOT.glob("bots/**/bot.yaml"):
        manifests.validate(yaml.safe_load(path.read_text()))
    assert set(configs.schema["properties"]) == set(KEYS)
    rules = {
        part["if"]["properties"]["game"]["const"]: set(part["then"]["properties"]["rules"]["properties"])
        for part in configs.schema["allOf"]
    }
    assert rules == {name: {"preset", *find_game(name).options} for name in game_names()}
    assert not configs.is_valid({"game": "skopa", "bots": ["a", "b"], "rules": {"bula": 30}})
    for entry in ({"name": "a"}, {"use": "a", "run": "a"}):
        assert not configs.is_valid({"game": "skopa", "bots": ["a", entry]})


def test_the_command_offers_every_schema(arena):
    for name, schema in SCHEMAS.items():
        assert json.loads(arena("schema", name).stdout)["title"] == schema()["title"]
