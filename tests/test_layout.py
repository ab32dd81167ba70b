"""The package's floor plan."""

import ast
import graphlib

from scalarbench import paths

# A group imports from those before it, and from the modules at the top.
GROUPS = [
    "spec",
    "native",
    "terminal",
    "studies",
    "kernels",
    "proofs",
    "checks",
    "pipeline",
    "timing",
    "supercop",
    "report",
    "commands",
]


def imports():
    """From each module, named below the package, to those that it imports anywhere in its text."""
    files = {
        ".".join(file.relative_to(paths.PACKAGE).with_suffix("").parts): file
        for file in paths.PACKAGE.rglob("*.py")
    }
    files = {name.removesuffix(".__init__"): file for name, file in files.items()}
    graph = {name: set() for name in files}
    for name, file in files.items():
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("scalarbench"):
                for alias in node.names:
                    path = f"{node.module}.{alias.name}".partition(".")[2]
                    graph[name].add(path if path in files else path.rpartition(".")[0] or path)
    return graph


def test_imports_go_one_way():
    def level(name):
        group = name.partition(".")[0]
        return GROUPS.index(group) if group in GROUPS else -1

    graph = imports()
    edges = [(a, b) for a in graph for b in graph[a] if (a, b) != ("cli", "commands")]
    assert [(a, b) for a, b in edges if b not in graph or level(b) > level(a)] == []
    graphlib.TopologicalSorter(graph).prepare()


def test_every_group_has_its_place():
    assert {path.parent.name for path in paths.PACKAGE.glob("*/__init__.py")} == set(GROUPS)
