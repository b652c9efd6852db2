"""Write docs/python-reference.md from the signatures and docstrings of the public names.

Run `python docs/generate/python_reference.py` after changing one. It reads the sources, and imports none of them.
Docstrings are Markdown, and their links begin with `docs/`, as seen from the repository's root.
"""

import ast
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import griffe

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "python-reference.md"
WIDTH = 120

MODULES = {
    "arena": "Running tournaments and reading their results",
    "arena.sdk": "Writing a bot",
    "arena.engine": "Playing by the rules, move by move",
    "arena.search": "Sampling hidden cards, playouts and the solver",
    "arena.search.skopa": "Fast Skopa search on bit masks",
    "arena.search.preferans": "Fast Preferans search on bit masks",
    "arena.search.learned": "Searching with a champion's network",
    "arena.envs": "Training",
}
RETURNED_TYPES = {
    "arena.search.preferans": ["arena.games.pack.Pack"],
    "arena.envs": ["arena.envs.vectorized.Vector", "arena.envs.vectorized.VectorStep"],
}
"""A module does not export these classes, but hands out their instances."""

MEMBERS = {
    "Ask": "id match deal seat seed time_ms bank_ms view legal game rules options",
    "BotError": "problem output",
    "Deal": "players turn stock moves_left",
    "DealEnd": "id match deal seat view",
    "Guesser": "__init__ watch",
    "Hello": "id protocol game rules options",
    "HiddenCards": "__init__ played barred deal",
    "History": "report render",
    "Study": "runs render records frame",
    "Interrupted": "run",
    "Judge": "played",
    "Match": "__init__ turn over deal dealer seats rules scores ranks standing last_deal "
    "legal apply view copy from_view",
    "MatchEnd": "id match seat scores ranks",
    "Network": "__init__",
    "Observation": "observation action_mask",
    "Outlook": "__init__ on_sight outcomes forecast searched",
    "Pack": "names numbers mask named",
    "Policy": "__init__ look rate",
    "PreferansMove": "kind number cards parse",
    "PreferansView": "dealer phase hand bid declarer talon discard contract defending trick tricks bula refas supe "
    "history igra kontra doubler caller playing refas_left refa_given moves cards_played voids",
    "Result": "__init__ declarer contract defending tricks igra kontra doubler caller value opponents "
    "of lacks_kontra is_played playing leader",
    "Run": "folder warnings report render records frame",
    "Sample": "hands aside",
    "ScoredDeal": "number points view",
    "Search": "__init__ playouts solved mind_the_score",
    "Sheet": "__init__ bula refas supe refas_left after thirds",
    "SkopaMove": "card taken parse",
    "SkopaView": "dealer hand table stock piles sweeps score last_capture history points",
    "Solution": "declarer_tricks values",
    "Solver": "__init__ patience place tricks values rough_tricks",
    "Vector": "count rules sides action_names preview_names observation_size cards observed_sets action_sets "
    "reset step previews",
    "VectorStep": "observations masks seats rewards scored over",
}
"""The public members of each class. Adding one here promises to keep it. `__init__` stands for the constructor."""

PUBLIC_SPELLING = {
    "Progress": "bool | Callable[[int, int], object]",
    "SeatEnv": "gymnasium.Env",
    "ViewT": "View",
}
"""What to show in place of a type that users cannot import."""

INTRODUCTION = """\
# Python reference

<!-- Do not edit: `python docs/generate/python_reference.py` writes this page from the docstrings. -->

This page lists the whole public Python API. Any module, name or member that is not here may change in any release.
In a signature, `View` stands for `SkopaView` or `PreferansView`, whichever game is being played.

| Module | For |
|---|---|"""


class Expander(ast.NodeTransformer):
    """Replace the project's type aliases and constants in an expression by what they stand for."""

    def __init__(self, module: griffe.Module) -> None:
        self.module = module

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in PUBLIC_SPELLING:
            return parsed(PUBLIC_SPELLING[node.id])
        try:
            found = definition(self.module.members[node.id])
        except (KeyError, griffe.AliasResolutionError):
            return node
        return expanded(found.value, found) if isinstance(found, griffe.Attribute) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if ast.unparse(node.value) == "Annotated" and isinstance(node.slice, ast.Tuple):
            return expanded(ast.unparse(node.slice.elts[0]), self.module)
        return self.generic_visit(node)


def parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def expanded(expression: object, scope: griffe.Object) -> ast.expr:
    tree: ast.expr = Expander(scope.module).visit(parsed(str(expression)))
    return tree


def code(expression: object, scope: griffe.Object) -> str:
    text = ast.unparse(expanded(expression, scope)).replace("'", '"')
    return re.sub(r"\bMove\b", "SkopaMove | PreferansMove", text)


def definition(name: griffe.Object | griffe.Alias) -> griffe.Object:
    return name.final_target if isinstance(name, griffe.Alias) else name


def docstring(item: griffe.Object) -> str:
    return item.docstring.value.replace("](docs/", "](") if item.docstring else ""


def required_docstring(item: griffe.Object) -> str:
    if not item.docstring:
        raise SystemExit(f"{item.path} is public, so it needs a docstring")
    return docstring(item)


def declaration(name: str, annotation: object, default: object, scope: griffe.Object) -> str:
    typed = f"{name}: {code(annotation, scope)}" if annotation else name
    return typed if default is None else f"{typed} = {code(default, scope)}"


def parameters(function: griffe.Function) -> list[str]:
    shown: list[str] = []
    for each in function.parameters:
        if each.kind is griffe.ParameterKind.keyword_only and "*" not in shown:
            shown.append("*")
        if each.name not in ("self", "cls"):
            shown.append(declaration(each.name, each.annotation, each.default, function))
    return shown


def signature(name: str, arguments: list[str], result: str = "") -> str:
    line = f"{name}({', '.join(arguments)}){result}"
    if len(line) > 88:  # This much fits the site's column.
        line = f"{name}(\n" + "".join(f"    {argument},\n" for argument in arguments) + f"){result}"
    return f"```python\n{line}\n```"


def function_blocks(function: griffe.Function) -> Iterator[str]:
    owner = function.parent if isinstance(function.parent, griffe.Class) else None
    title = f"{owner.name}.{function.name}" if owner else function.name
    yield f"{'####' if owner else '###'} `{title}`"
    name = title if "classmethod" in function.labels else function.name
    yield signature(name, parameters(function), f" -> {code(function.returns, function)}")
    yield required_docstring(function)


def constructor(cls: griffe.Class) -> str:
    if isinstance(init := cls.members.get("__init__"), griffe.Function):
        return signature(cls.name, parameters(init))
    fields = [each for each in cls.members.values() if isinstance(each, griffe.Attribute)]
    fields = [each for each in fields if "property" not in each.labels]
    return signature(cls.name, [declaration(each.name, each.annotation, each.value, cls) for each in fields])


def field_item(field: griffe.Attribute) -> str:
    kind = f" (`{code(field.annotation, field)}`)" if field.annotation else ""
    text = f": {' '.join(docstring(field).split())}" if field.docstring else ""
    item = f"- `{field.name}`{kind}{text}"
    return textwrap.fill(item, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def class_blocks(cls: griffe.Class) -> Iterator[str]:
    names = MEMBERS.get(cls.name, "").split()
    members = [definition(cls.all_members[name]) for name in names if name != "__init__"]
    yield f"### class `{cls.name}`"
    if "__init__" in names:
        yield constructor(cls)
    yield required_docstring(cls)
    if errors := [f"`{base}`" for base in cls.bases if str(base).endswith("Error")]:
        yield f"It is a subclass of {' and '.join(errors)}."
    if fields := [field_item(each) for each in members if isinstance(each, griffe.Attribute)]:
        yield "Attributes:"
        yield "\n".join(fields)
    for each in members:
        if isinstance(each, griffe.Function):
            yield from function_blocks(each)


def module_blocks(module: griffe.Module) -> Iterator[str]:
    yield f"## `{module.path}`"
    introduction, prompt, example = required_docstring(module).partition("\n\n>>>")
    yield introduction
    if prompt:
        yield f"```pycon\n>>>{example}\n```"
    items = [definition(module.members[str(name)]) for name in module.exports or ()]
    items += [module.modules_collection[path] for path in RETURNED_TYPES.get(module.path, ())]
    for item in items:
        if isinstance(item, griffe.Function):
            yield from function_blocks(item)
    for item in items:
        if isinstance(item, griffe.Class):
            yield from class_blocks(item)
    for item in items:
        if isinstance(item, griffe.Attribute):
            yield f"### `{item.name}`"
            if isinstance(item.value, str | griffe.ExprDict):
                yield f"```python\n{item.name} = {code(item.value, item)}\n```"
            yield required_docstring(item)


def page() -> str:
    package = griffe.load("arena", search_paths=[ROOT], allow_inspection=False, try_relative_path=False)
    rows = [f"| [`{name}`](#{name.replace('.', '')}) | {purpose} |" for name, purpose in MODULES.items()]
    blocks = ["\n".join([INTRODUCTION, *rows])]
    for name in MODULES:
        blocks += module_blocks(package.modules_collection[name])
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
