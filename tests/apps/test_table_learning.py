"""What the web table teaches: levels, reviews, practice, worked deals, and moves that can be followed."""

import json
import re
import shutil

import pytest
from accessibility import assert_accessible
from playwright.sync_api import expect
from support import FIXTURES, ROOT, serve
from visitors import visit
from web_tables import deal_is_over, in_phase, match_is_over, play_until, store_room, take_seat

from arena.analysis.review.chances import win_chances
from arena.games.preferans.display.words import SERBIAN
from arena.games.registry import find_game
from arena.learning.network import Network

COUNTS_ANIMATIONS = """const animate = Element.prototype.animate;
Element.prototype.animate = function (...words) {
    window.animations = (window.animations ?? 0) + 1;
    return animate.apply(this, words);
};"""


@pytest.mark.parametrize("game", ["skopa", "preferans"])
def test_the_levels_rise_and_each_plays(arena, game):
    levels = find_game(game).hosting.levels
    assert [level.elo for level in levels] == sorted(level.elo for level in levels)
    easiest, next_up = ({"use": each.bot, "name": each.name, "options": each.options} for each in levels[:2])
    assert arena.run(easiest, next_up, game=game, matches=240)["bots"][0]["name"] == levels[1].name
    _, url = serve(arena, "--rule", "max_deals=1")

    async def scene(visitor):
        for level in levels:
            made = await visitor.post("/api/rooms", game=game, option=2 if game == "skopa" else 30, bot=level.name)
            seat = await visitor.sit(**made)
            await seat.play_on()
            assert seat.state["called"][1] == level.name and not seat.state["forfeited"]

    visit(url, scene)


def test_a_finished_game_is_stepped_through_with_its_mistakes_and_a_position_is_tried_again(arena, new_page):
    match = store_room(arena, "over", "preferans", match_is_over, max_deals=2)
    page = take_seat(new_page(serve(arena)[1]), "over", 0)
    assert_accessible(page)
    page.get_by_text("Review my play").click()
    expect(page.locator("#tables .seat .card:not([data-card=back])")).to_have_count(30)
    expect(page.locator(".graph")).to_be_visible(timeout=90_000)
    assert len(page.get_attribute(".chance", "points").split()) == match.moves + 2
    assert page.locator(".mark").count() == page.locator("#mistakes li").count() > 0
    page.locator("#mistakes button").last.click()
    expect(page.locator("#comment")).to_contain_text(re.compile(r"Better by about.*(\d% of the time|tricks)"))
    assert_accessible(page)
    page.wait_for_url(re.compile(r"move=[1-9]"))
    place = page.url
    deal, move = map(int, re.findall(r"=(\d+)", place)[:2])
    hand = (
        page.locator("#tables .seat").first.locator(".card").evaluate_all("(all) => all.map((one) => one.dataset.card)")
    )

    page.get_by_text("Try this position again").click()
    expect(page.locator(".held")).to_have_count(len(hand))
    assert page.locator(".held .card").evaluate_all("(all) => all.map((one) => one.dataset.card)") == hand
    assert page.get_attribute(".table", "data-turn") == str(sum(len(each.moves) for each in match.deals[:deal]) + move)
    play_until(all, page)
    scores = [0, *(end.scores()[0] for end in match.deal_ends)]
    expect(page.locator(".verdict")).to_contain_text(
        re.compile(rf"real game: [+−]?{abs(scores[deal + 1] - scores[deal])}\.")
    )
    page.get_by_text("Back to the review").click()
    expect(page.locator("#comment")).to_contain_text("Better by about")
    assert page.url == place and len(list(arena.folder.glob("results/table/*.jsonl"))) == 1

    page.get_by_title("Srpski").click()
    expect(page.locator("#comment")).to_contain_text("Bolje za oko", timeout=90_000)
    assert not re.search(r"\b(the|of|Move|Deal|plays|tricks)\b", page.inner_text("body"))


def test_a_finished_game_and_its_review_in_format_1_still_open(arena):
    shutil.copytree(FIXTURES / "finished-1", arena.folder / "results/table/finished/old")
    kept = json.loads((FIXTURES / "finished-1" / "0.review-0.json").read_text())
    _, url = serve(arena)

    async def scene(visitor):
        (game,) = (await visitor.post("/api/rooms/old", token="0"))["finished"]
        assert (game["seat"], game["called"]) == (0, ["Ana", "Bora"])
        record = await (await visitor.session.get("/api/rooms/old/games/0/record")).json()
        assert record["scores"] == game["scores"]
        assert (await visitor.post("/api/rooms/old/games/0/review/0"))["review"] == kept
        for wrong in ({"seat": 1}, {"deal": 1}, {"deal": -1}, {"move": 36}):
            await visitor.post("/api/rooms/old/games/0/retry", 400, **{"seat": 0, "deal": 0, "move": 0} | wrong)
        await visitor.post("/api/rooms/..%2Frooms", 404)

    visit(url, scene)


@pytest.mark.parametrize(
    ("game", "rules"), [("skopa", {"players": 3}), ("skopa", {"players": 4}), ("preferans", {"preset": "traditional"})]
)
def test_the_chances_add_up_and_end_with_the_result(arena, game, rules):
    record = store_room(arena, "over", game, match_is_over, max_deals=3, **rules).record()
    network = Network(ROOT / "bots" / find_game(game).hosting.adviser / "weights.npz")
    chances = win_chances(record, network)
    assert list(map(len, chances)) == [len(deal.moves) + 1 for deal in record.deals]
    sides = 2 if rules.get("players") == 4 else 3
    assert all(sum(row[:sides]) == pytest.approx(1, abs=0.002) for deal in chances for row in deal)
    assert [chance > 0 for chance in chances[-1][-1]] == [rank == 1 for rank in record.ranks]
    assert 0.1 < chances[0][0][0] < 0.9


def test_the_rules_lead_to_a_worked_deal_under_the_chosen_variant(arena, new_page):
    page = new_page(serve(arena)[1])
    expect(page.locator("#skopa .strength")).to_contain_text(re.compile(r"ahead of Maestro in about \d+%"))
    assert_accessible(page)
    page.locator("#skopa").get_by_label("Variant").select_option(label="Escoba")
    page.locator("#skopa").get_by_role("button", name="Rules").click()
    expect(page.get_by_label("7S + 3B + 5K = 15")).to_be_visible()
    assert_accessible(page)
    page.goto(page.get_by_text("Watch a worked deal").evaluate("(link) => link.href"))
    expect(page.locator("#tables")).to_contain_text("fifteen takes", timeout=90_000)
    reasons = []
    for move in range(1, 25):
        page.keyboard.press("ArrowRight")
        expect(page.locator("#tables")).to_contain_text(f"Move {move} of")
        reasons.append(page.inner_text("#comment"))
    assert sum("% of the time" in reason for reason in reasons) > 3 and "of its value" not in "".join(reasons)
    assert_accessible(page)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_skopa_and_the_last_cards_of_a_deal_stay_on_the_table(arena, new_page, motion):
    def can_sweep(match):
        return not match.between_deals and 0 < len(match.state.legal[-1].taken) == len(match.state.view(0).table)

    def is_last_move(match):
        after = match.copy()
        after.state.play(0)
        return after.between_deals

    sweep = store_room(arena, "sweep", "skopa", can_sweep)
    endings = {game: store_room(arena, game, game, is_last_move) for game in ("skopa", "preferans")}
    page = new_page(serve(arena, "--pace-ms", 1500)[1], script=COUNTS_ANIMATIONS, reduced_motion=motion)
    move = sweep.state.legal[-1]
    take_seat(page, "sweep", sweep.state.turn)
    assert_accessible(page)
    page.click(f".held[data-key='{move.card}']")
    expect(page.locator(".event")).to_have_text("Skopa!")
    assert page.locator(".centre .gathered").count() == len(move.taken) + 1
    expect(page.locator(".centre .card")).to_have_count(0)
    assert bool(page.evaluate("window.animations")) == (motion != "reduce")
    for game, match in endings.items():
        card = match.state.legal[0].text.partition(":")[0]
        take_seat(page, game, match.state.turn).click(f".held[data-key='{card}']")
        expect(page.locator(f".centre [data-card='{card}']")).to_be_visible()
        expect(page.locator(".verdict")).to_be_visible()


def test_one_who_stays_out_is_told_why_cards_are_asked_for_and_a_score_why_it_is_rounded(arena):
    match = store_room(arena, "room", "preferans", in_phase("defend"))
    stayer = match.state.turn
    for move in ("stay", "defend"):
        match.play(match.find(move))
    presenter = match.game.presenter(match.state.rules)
    told = [presenter.reminder(match.state.view(seat), seat) for seat in range(3)]
    assert ["all three play" in each for each in told] == [seat == stayer for seat in range(3)]
    match = store_room(arena, "room", "preferans", deal_is_over)
    subject, working = presenter.reckoning([match.state.view(0)])[-1]
    assert subject.startswith("Rounded") and re.search("[⅓⅔]", working)
    assert [int(each.replace("−", "-")) for each in re.findall(r"→ (−?\d+)", working)] == match.scores()


def test_in_serbian_the_word_igra_means_only_the_contract():
    words = (ROOT / "arena/apps/table/static/words.js").read_text()
    phrases = [*SERBIAN.values(), *re.findall(r': \[\s*".+?",\s+"(.+?)"', words)]
    assert [phrase for phrase in phrases if re.search(r"\bigra\b", phrase, re.IGNORECASE)] == ["igra"]
