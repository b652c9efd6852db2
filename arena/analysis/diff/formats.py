"""Lay a diff out for reading, or write it as JSON or CSV."""

from collections.abc import Callable, Iterator, Sequence

from arena.analysis import output
from arena.analysis.diff.findings import Diff, DiffPosition, KindWorth, build_diff
from arena.analysis.output import Section, Table, Verbatim, interval_text, number_text
from arena.analysis.replay.positions import PositionLines
from arena.analysis.reports.sections import edited_note
from arena.core.text import counted, listed
from arena.games.registry import find_game
from arena.tournament.labels import run_labels
from arena.tournament.store.reader import RunReader


class Link(str):
    """A line that a page shows as a link."""

    href: str


def format_diff(run: RunReader, form: str, chosen: Sequence[int] = ()) -> str:
    diff = build_diff(run, run.settings.names if form in ("json", "csv") else run_labels(run.settings))
    if form == "json":
        return output.as_json(diff)
    if form == "csv":
        return diff_csv(diff)
    name = " vs ".join(bot.name for bot in diff.bots)
    played = f"{find_game(diff.game).title(diff.rules)}, {counted(diff.matches, 'match')}"
    if diff.against:
        played += f" against {listed(bot.name for bot in diff.against)}"
    where = f"Seed {diff.seed}, stored in {diff.folder}" + ("" if diff.finished else ", unfinished")
    if form == "html":
        from arena.analysis.reports.html.page import plain_page

        parts = list(diff_sections(diff, lambda each: f"#match={each.match}&deal={each.deal}&move={each.move}"))
        carried = [*chosen, *(position.match for position in diff.positions)]
        return plain_page(run, name, [played, where], diff.summary, parts, chosen=carried)
    return output.as_prose([f"{name}: {played}", where, *diff_sections(diff)], form)


def diff_csv(diff: Diff) -> str:
    return output.structs_as_csv([*diff.kinds, diff.total])


def diff_sections(diff: Diff, address: Callable[[DiffPosition], str] | None = None) -> Iterator[Section]:
    """Yield the diff's sections. Given the `address` of a position in a viewer, each position has a link to it."""
    if diff.total.different:
        rows = [_row(kind) for kind in (*diff.kinds, diff.total) if kind.decisions]
        headers = ["Decision", "Asked", "Differ", "Rate", "Played out", "Gain each", "95%", "Gain per deal", "95%"]
        yield Table("Where they differ", headers, rows)
        yield "Played out counts the differences from which the deal was finished both ways."
        yield f"Gains are in points, per difference and per deal. Above zero, {diff.bots[0].name} did better."
    if diff.positions:
        lines = []
        for place, position in enumerate(diff.positions, 1):
            heading, *rest = _position(diff, place, position)
            lines += ["", heading, *([_link(position, address(position))] if address else []), *rest]
        yield Verbatim("The largest differences (each is a single deal, so partly luck)", lines[1:])
    for bot in diff.bots + diff.against:
        if bot.faults:
            yield f"{bot.name} had {counted(bot.faults, 'fault')}, whose matches are left out. The first: {bot.command}"
        if bot.side_faults:
            yield (
                f"{bot.name} had {counted(bot.side_faults, 'fault')} when asked for the other's moves or in a branch, "
                "and those decisions are left out. Its answers there may not be played. See the folder's logs."
            )
    yield from map(edited_note, diff.edited)
    yield diff.summary


def _link(position: DiffPosition, href: str) -> Link:
    link = Link(f"See match {position.match}, deal {position.deal}, move {position.move}")
    link.href = href
    return link


def _row(kind: KindWorth) -> list[str]:
    return [
        kind.kind,
        f"{kind.decisions:,}",
        f"{kind.different:,}",
        number_text(kind.rate, ".1%"),
        f"{kind.played_out:,}",
        number_text(kind.worth, "+,.2f"),
        interval_text(kind.worth_low, kind.worth_high, "+,.2f"),
        number_text(kind.gain, "+,.3f"),
        interval_text(kind.gain_low, kind.gain_high, "+,.3f"),
    ]


def _position(diff: Diff, place: int, position: DiffPosition) -> Iterator[str]:
    shown = PositionLines(find_game(diff.game), diff.rules, position.seat, position.view)
    yield f"{place}. {position.kind}: {position.worth:+,.1f} points; {shown.heading}"
    yield from shown.cards()
    by_bot = zip(diff.bots, position.moves, position.notes, position.commands, position.retries, strict=True)
    for bot, move, note, command, retry in by_bot:
        yield f"   {bot.name}: {shown.move(move, note)}"
        yield f"      {command}"
        yield f"      {retry}"
