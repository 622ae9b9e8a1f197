"""The layers of the package, read from its source."""

import ast
import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import pytest

import balancer
from balancer.scenario.files import shipped_scenarios

PACKAGE = Path(balancer.__file__).parent
LAYERS = ["kernel", "scenario", "games", "simulate", "studies", "report", "cli"]
"""Each may import those before it."""
DISPLAYS = re.compile(r"__str__|_repr_\w+_|sentence|to_markdown|write")
"""Methods that only put an object into words or a page may import `report` when they are called."""
GAMES = sorted(path.parent.name for path in PACKAGE.glob("games/*/__init__.py"))
SOURCES = {path.relative_to(PACKAGE).with_suffix("").parts: path for path in sorted(PACKAGE.glob("*/**/*.py"))}


def imports_in(node, package, function=""):
    """The parts of each name taken from balancer, with the function that takes it."""
    if isinstance(node, ast.Import):
        names = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        names = [f"{module}.{alias.name}" for alias in node.names]
    elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "balancer":
        names = [f"balancer.{node.attr}"]
    else:
        names = []
    for first, second, *rest in (name.split(".") for name in names if "." in name):
        if first == "balancer":
            is_public = not rest and second in balancer._HOMES and second not in LAYERS
            yield (balancer._HOMES[second].split(".") if is_public else [second, *rest]), function
    for child in ast.iter_child_nodes(node):
        yield from imports_in(child, package, node.name if isinstance(node, ast.FunctionDef) else function)


def breaches(place, source):
    for target, function in imports_in(ast.parse(source), ".".join(["balancer", *place[:-1]])):
        goes_up = target[0] in LAYERS and LAYERS.index(target[0]) > LAYERS.index(place[0])
        is_display = target[0] == "report" and DISPLAYS.fullmatch(function)
        is_anothers_game = target[0] == "games" and target[1:2] != list(place[1:2]) and {*target[1:2]} & {*GAMES}
        if (goes_up and not is_display) or is_anothers_game:
            yield f"{'/'.join(place)}.py imports {'.'.join(target)}"


def test_imports_run_one_way():
    assert [it for place, path in SOURCES.items() for it in breaches(place, path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize(
    ("source", "is_breach"),
    [
        ("from balancer.studies import options", True),
        ("from ..report import text", True),
        ("def figures():\n    import balancer.report.text", True),
        ("def again():\n    return balancer.run()", True),
        ("def __str__():\n    from balancer.cli import shared", True),
        ("def __str__():\n    from balancer.report import text", False),
        ("from balancer.kernel import dice", False),
    ],
)
def test_a_wrong_import_would_be_seen(source, is_breach):
    assert any(breaches(("simulate", "results"), source)) == is_breach


def test_nothing_outside_games_names_a_game():
    families = {name.partition("/")[0] for name in shipped_scenarios()}
    names = (re.sub("[-_]", "[-_ ]?", name) for name in {*GAMES, *families, "duel"})
    named = re.compile(rf"(?<![a-z])({'|'.join(names)})(?![a-z])", re.IGNORECASE)
    files = [*PACKAGE.glob("*.py"), *PACKAGE.glob("report/templates/*.*")]
    files += [path for place, path in SOURCES.items() if place[0] != "games" or place[1] not in GAMES]
    found = {path.name: named.findall(path.read_text(encoding="utf-8")) for path in files}
    assert {name: words for name, words in found.items() if words} == {}


def test_compiled_code_lies_where_the_cache_sees_its_edits():
    decorated = re.compile(r"^\s*@(compiled|inlined|entry)\b", re.MULTILINE)
    places = [place for place, path in SOURCES.items() if decorated.search(path.read_text(encoding="utf-8"))]
    assert places
    assert [place for place in places if place[0] != "kernel" and place[1] not in GAMES] == []


def test_text_files_are_opened_with_an_encoding():
    """Without one, Windows uses a code page of its own."""
    calls = (
        (path.name, node)
        for path in SOURCES.values()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("read_text", "write_text")
    )
    assert [(name, call.lineno) for name, call in calls if "utf-8" not in ast.unparse(call)] == []


def test_reading_scenarios_imports_no_numba():
    code = """
import sys, balancer, balancer.cli, tests.toy
from balancer.games import all_games
for game in all_games().values():
    game.spec, game.generators, game.features, game.tactics
for name in [tests.toy.SKIRMISH, *(entry["name"] for entry in balancer.list_scenarios())]:
    balancer.load(name)
print(*sys.modules)
"""
    checkout = Path(__file__).parents[1]
    loaded = subprocess.run([sys.executable, "-c", code], cwd=checkout, capture_output=True, text=True, check=True)
    assert "balancer.games.duel.schema" in loaded.stdout.split()
    assert {"numba", "llvmlite", "pandas", "matplotlib"}.isdisjoint(loaded.stdout.split())
