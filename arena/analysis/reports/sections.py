"""Lay a report out as titled tables of plain text, for the terminal, Markdown and HTML alike."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise
from math import comb

from msgspec import UNSET

from arena.analysis.output import MISSING, Section, Table, Verbatim, interval_text, number_text
from arena.analysis.reports.model import BotResult, FaultShown, FigureName, Report, Test
from arena.analysis.reports.reasons import scale_sentences, style_sections
from arena.analysis.reports.sentence import FIGURE_NAMES, effective_size_sentence, method_sentence, place_range
from arena.analysis.reports.tuning import conclusion, search_sections
from arena.core.text import assigned, counted, listed, shorten
from arena.games.registry import find_game

MOST_PAIRS_LISTED = 6
WIDEST_MATRIX = 16
STDERR_LINES = 6
HEADERS = {"elo": "Elo", "score": "Score", "adjusted_score": "Adjusted"}
SHARE_MATRIX_TITLE = "Head to head: how often the row finished ahead of the column"


def sections(report: Report) -> Iterator[Section]:
    yield from introduction(report)
    if report.search:
        yield from search_sections(report, report.search)
        yield from _faults(report)
        yield from conclusion(report, report.search)
        return
    yield from standings(report)
    rated = [bot for bot in report.bots if bot.pool is not None]
    playing = [bot for bot in report.bots if bot.pool is not None or bot.opponent]
    if not report.test:
        yield report.summary
    if worth := effective_size_sentence(report):
        yield worth
    if rated:
        # The few matches that branches start from can point the other way than the verdict, by chance.
        if not report.test or report.test.tried is None:
            yield from _head_to_head(report, [bot for bot in rated if not bot.benched])
        if report.test and len(report.test.against) > 1:
            yield _gaps_by_opponent(report, report.test)
        yield from scale_sentences(report)
        yield from _figures(report, rated)
        yield from style_sections(report, playing)
        yield from _thinking_times(playing)
    yield from _faults(report)
    if report.test:
        yield method_sentence(report.test)
        yield report.summary


def _faults(report: Report) -> Iterator[Verbatim]:
    for bot in report.bots:
        if shown := [fault for fault in report.first_faults if fault.bot == bot.name]:
            kinds = listed(f"{count:,} {kind}" for kind, count in bot.fault_kinds.items())
            first = f"; the first {len(shown)}" if bot.faults > len(shown) else ""
            lines = [line for fault in shown for line in ("", *fault_lines(fault))]
            yield Verbatim(f"Faults of {bot.name} ({kinds}){first}", lines[1:])


def standings(report: Report) -> Iterator[Section]:
    pools = [list(bots) for pool, bots in groupby(report.bots, key=lambda bot: bot.pool) if pool is not None]
    unrated = [bot for bot in report.bots if bot.pool is None]
    for number, pool in enumerate(pools or [[]], 1):
        title = "Standings" if len(pools) < 2 else f"Standings, pool {number} (the pools never met)"
        is_last = number >= len(pools)
        table = _standings(report, title, pool + unrated * is_last)
        if is_last and report.places is not UNSET:  # Whoever grades from a final must not overlook these.
            table.rows.extend([MISSING, each.bot, *[MISSING] * (len(table.headers) - 2)] for each in report.left_out)
        yield table
    yield from _notes(report)


def standings_of(report: Report, title: str, names: Collection[str]) -> Table:
    """Return the rows of the standings that hold these bots."""
    tables = [part for part in standings(report) if isinstance(part, Table)]
    rows = zip(report.bots, (row for table in tables for row in table.rows), strict=False)
    return tables[0]._replace(title=title, rows=[row for bot, row in rows if bot.name in names])


def fault_lines(fault: FaultShown) -> list[str]:
    place = f"match {fault.match}, seat {fault.seat}, deal {fault.deal}, move {fault.move}"
    facts = [("request", shorten(fault.request, 160)), ("reply", shorten(fault.reply, 160))]
    facts.append(("exit", "" if fault.exit_status is None else str(fault.exit_status)))
    facts += [("stderr", shorten(line, 160)) for line in fault.stderr.splitlines()[-STDERR_LINES:]]
    facts.append(("again", fault.command))
    return [
        ": ".join(filter(None, [place, fault.kind, fault.detail])),
        *(f"  {label:8}{text}" for label, text in facts if text),
    ]


def introduction(report: Report, named: bool = True) -> Iterator[str]:
    played = f"{counted(report.matches, 'match')} in {counted(report.blocks, 'block')}"
    title = f"{find_game(report.game).title(report.rules)}, {played}"
    if report.search:
        title = find_game(report.game).title(report.rules)
    yield f"{report.name}: {title}" if named else title
    if report.seed is not None:
        yield f"Seed {report.seed}, stored in {report.folder}"
    if report.search:
        return
    if test := report.test:
        yield (
            f"Testing whether the gap in {FIGURE_NAMES[report.gaps_in]} is {test.bounds[0]:g} or {test.bounds[1]:g}: "
            f"log-likelihood ratio (LLR) {test.llr:+z.2f}, "
            f"stopping at {test.llr_bounds[0]:+.2f} or {test.llr_bounds[1]:+.2f}"
        )
    elif not report.finished:
        yield f"Unfinished: {report.stored_matches:,} of {counted(report.planned_matches, 'match')} are stored."


def shown_figures(report: Report) -> list[FigureName]:
    """Return the figures that can be compared between bots, beginning with the one that they are ranked by."""
    if report.test and report.test.against and report.test.tried is not None:
        return [report.gaps_in]
    others: list[FigureName] = ["elo", "score"] if report.schedule == "even" else ["elo"]
    return list(dict.fromkeys([report.gaps_in, *others]))


def _standings(report: Report, title: str, bots: list[BotResult]) -> Table:
    figures = shown_figures(report)
    has_ranges = any(bot.place_low != bot.place_high for bot in report.bots)
    final_places = {each.bot: f"{each.place}{'=' * each.tied}" for each in report.places or ()}
    rows = []
    place = 0
    for bot in bots:
        place += bool(bot.place_low)
        label = "DQ" if bot.disqualified else str(place) if bot.place_low else MISSING
        rows.append(
            [
                final_places.get(bot.name, label),
                name_with_status(bot),
                *[place_range(bot) if bot.place_low else MISSING] * has_ranges,
                *(cell for figure in figures for cell in _figure_cells(bot, figure)),
                *(f"{count:,}" for count in (bot.matches, bot.wins, bot.draws, bot.losses, bot.faults)),
            ]
        )
    headers = ["#", "Bot", *["Place"] * has_ranges, *(cell for each in figures for cell in (HEADERS[each], "95%"))]
    headers += ["Matches", "Wins", "Draws", "Losses", "Faults"]
    return Table(title, headers, rows, 2)


def _figure_cells(bot: BotResult, figure: FigureName) -> list[str]:
    value, low, high = bot.estimate(figure)
    form = "z.0f" if figure == "elo" else ",.2f"
    return [number_text(value, form), interval_text(low, high, form) + "*" * (figure == "score" and bot.provisional)]


def name_with_status(bot: BotResult) -> str:
    roles = {"anchor": bot.anchor, "opponent": bot.opponent, "provisional": bot.placing}
    status = bot.benched or next((role for role, applies in roles.items() if applies), "")
    return f"{bot.name} ({status})" if status else bot.name


def _schedule_note(report: Report) -> str:
    """Say what the figures mean on a schedule that is not even."""
    if report.schedule == "gauntlet":
        meaning = "Elo rests on each bot's results against the gauntlet's first bot."
        if report.gaps_in == "adjusted_score":
            meaning = (
                f"Adjusted is each bot's lead over {report.reference} in mean score, in the matches that they shared."
            )
    elif report.gaps_in == "adjusted_score":
        figure = f"each bot's lead over {report.reference} in mean score" if report.league else "each bot's mean score"
        meaning = f"Adjusted estimates {figure}, if all these bots played a round-robin."
    else:
        meaning = "Elo estimates the result of a round-robin"
        meaning += f", with {report.reference} held at 1500." if report.league else "."
    pairs = comb(sum(bot.pool is not None for bot in report.bots), 2)
    if len(report.head_to_head) == pairs and len({meeting.matches for meeting in report.head_to_head}) == 1:
        return meaning
    return f"{meaning} The bots met different opponents, so their wins, losses and points cannot be compared."


def _notes(report: Report) -> Iterator[str]:
    if any(bot.provisional for bot in report.bots) and "score" in shown_figures(report):
        yield "* Provisional: with so few blocks and such skewed scores, this interval may be too narrow."
    if any(bot.matches > report.matches for bot in report.bots):
        yield "A bot that played a match on two opposing sides has it counted twice."
    if any(bot.place_low != bot.place_high for bot in report.bots):
        yield "Place is the range in which a bot's true place lies, at 95% confidence for all the bots at once."
    if any(each.tied for each in report.places or ()):
        yield "= A tie: each bot is given the best place that it may hold."
    if report.schedule != "even" and report.blocks:
        yield _schedule_note(report)
    if report.test and report.test.against and report.blocks:
        scale = ", who together stand at 1500 Elo" * ("elo" in shown_figures(report))
        yield f"The two bots never met. Their figures are those against the opponents{scale}."
    if report.test and report.test.tried is not None:
        yield (
            f"{HEADERS[report.gaps_in]} is measured on the branches. The other figures describe only the "
            f"{counted(report.matches, 'match')} that they start from, which are too few to judge by."
        )
    for bot in report.bots:
        if bot.options and not bot.name.endswith(assigned(bot.options)):
            yield f"Options of {bot.name}: {shorten(assigned(bot.options), 300)}"
    if suspended := [bot.name for bot in report.bots if bot.benched == "suspended"]:
        yield f"Suspended for failing to start: {listed(suspended)}. `arena league run` tries again."
    if any(bot.placing for bot in report.bots):
        yield "A provisional entry is still playing its placement matches, so its place may move."
    if report.archived:
        yield f"The tables leave out the {counted(report.archived, 'oldest retired version')} and their matches."
    yield from map(edited_note, report.edited)
    for absent in report.left_out:
        yield f"Left out: {absent.reason}"
    if out := [bot.name for bot in report.bots if bot.disqualified]:
        left_out = counted(report.stored_matches - report.matches, "stored match")
        yield f"Disqualified for faults: {listed(out)}. The tables leave out {left_out}."


def edited_note(bot: str) -> str:
    return f"The files of {bot} changed during the run, so its results may mix two versions."


def _head_to_head(report: Report, rated: list[BotResult]) -> Iterator[Section]:
    if len(report.head_to_head) > MOST_PAIRS_LISTED and len(rated) <= WIDEST_MATRIX and not report.test:
        yield _share_matrix(report, rated)
    else:
        yield _meeting_list(report, rated)
        yield "Share is how often the bot finished ahead of the other, with a tie as half. Score gap is per match."
    if not report.test:
        yield from _gaps(report)


def _share_matrix(report: Report, rated: list[BotResult]) -> Table:
    shares: defaultdict[tuple[str, str], str] = defaultdict(lambda: MISSING)
    for meeting in report.head_to_head:
        shares[meeting.bot, meeting.opponent] = number_text(meeting.share, ".0%")
        shares[meeting.opponent, meeting.bot] = number_text(1 - (meeting.share or 0), ".0%")
    places = [str(place) for place in range(1, len(rated) + 1)]
    rows = [
        [place, bot.name, *(shares[bot.name, other.name] for other in rated)]
        for place, bot in zip(places, rated, strict=True)
    ]
    return Table(SHARE_MATRIX_TITLE, ["#", "Bot", *places], rows, 2)


def _meeting_list(report: Report, rated: list[BotResult]) -> Table:
    meetings = report.head_to_head
    title = "Head to head"
    if len(meetings) > len(rated) > WIDEST_MATRIX:
        neighbours = {(one.name, other.name) for one, other in pairwise(rated)}
        meetings = [meeting for meeting in meetings if (meeting.bot, meeting.opponent) in neighbours]
        title = "Head to head, of neighbours (--format json has every pair)"
    rows = [
        [
            meeting.bot,
            meeting.opponent,
            f"{meeting.matches:,}",
            number_text(meeting.share, ".1%"),
            interval_text(meeting.share_low, meeting.share_high, ".1%"),
            number_text(meeting.score_gap, "+,.2f"),
            interval_text(meeting.score_gap_low, meeting.score_gap_high, "+,.2f"),
        ]
        for meeting in meetings
    ]
    headers = ["Bot", "Against", "Matches", "Share", "95%", "Score gap", "95%"]
    if any(meeting.luckless_gap is not None for meeting in meetings):
        headers += ["Without luck", "95%"]
        for row, meeting in zip(rows, meetings, strict=True):
            bounds = meeting.luckless_gap_low, meeting.luckless_gap_high
            row += [number_text(meeting.luckless_gap, "+,.2f"), interval_text(*bounds, "+,.2f")]
    return Table(title, headers, rows, 2)


def _gaps(report: Report) -> Iterator[Section]:
    form = "+,.0f" if report.gaps_in == "elo" else "+,.2f"
    rows = [
        [
            gap.bot,
            gap.next,
            number_text(gap.gap, form),
            interval_text(gap.gap_low, gap.gap_high, form),
            "real" if gap.real else "unproven",
        ]
        for gap in report.gaps
    ]
    title = f"Gaps in {FIGURE_NAMES[report.gaps_in]}, from each bot to the next"
    yield Table(title, ["Bot", "Next", "Gap", "95%", "Verdict"], rows, 2)
    if any(not gap.real and (gap.gap_low or 0) > 0 for gap in report.gaps):
        yield "Among this many bots an interval can lie above zero by chance, so such a gap may still be unproven."


def _gaps_by_opponent(report: Report, test: Test) -> Table:
    form = "+,.0f" if report.gaps_in == "elo" else "+,.2f"
    rows = [
        [
            each.opponent,
            f"{each.matches:,}",
            number_text(each.gap, form),
            interval_text(each.gap_low, each.gap_high, form),
        ]
        for each in test.against
    ]
    title = f"The lead of {test.bot} in {FIGURE_NAMES[report.gaps_in]}, by opponent"
    return Table(title, ["Against", "Matches", "Gap", "95%"], rows)


def _figures(report: Report, rated: list[BotResult]) -> Iterator[Table]:
    scoring = find_game(report.game).scoring(report.rules)
    for title, group in groupby(scoring.figures(defaultdict(int), 0, 0), key=lambda figure: figure.table):
        columns = list(group)
        rows = [
            [bot.name, *(number_text(bot.figures[figure.key], f",.{figure.decimals}f") for figure in columns)]
            for bot in rated
        ]
        yield Table(title, ["Bot", *(figure.title for figure in columns)], rows)


def _thinking_times(bots: list[BotResult]) -> Iterator[Section]:
    has_bank = any(bot.bank_ms for bot in bots)
    rows = [
        [
            bot.name,
            f"{bot.decisions:,}",
            number_text(bot.think_ms, ",.3f"),
            number_text(bot.slowest_ms, ",.1f"),
            number_text(bot.time_ms, ",.0f"),
            *[f"{bot.bank_ms:,}"] * has_bank,
            number_text(bot.share_of_clock(bot.think_ms), ".1%"),
            number_text(bot.share_of_clock(bot.slowest_ms), ".1%"),
        ]
        for bot in bots
    ]
    headers = ["Bot", "Decisions", "Mean ms", "Slowest ms", "Limit ms", *["Bank ms"] * has_bank, "Mean use", "Peak use"]
    yield Table("Thinking time", headers, rows)
    if any((bot.share_of_clock(bot.slowest_ms) or 0) > 1 and not bot.bank_ms for bot in bots):
        yield "This run stored wall-clock times, which include waits for a core and so can exceed the limit."
