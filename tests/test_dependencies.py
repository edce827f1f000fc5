"""A package that comes only as another's dependency may change or go in any release of that one."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.processes import REPOSITORY

SETTINGS = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
# Two share `google`, and one keeps its files in a package of another name.
SOURCES = {
    "google.protobuf": "protobuf",
    "google.rpc": "googleapis-common-protos",
    "protobuf": "protobuf-py",
}


def name_in(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_all_that_the_package_imports_is_declared():
    project, installed = SETTINGS["project"], packages_distributions()
    always = set(map(name_in, project["dependencies"]))
    for_training = set(map(name_in, project["optional-dependencies"]["training"]))
    roots = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    used, undeclared = set(), set()
    for file in (file for root in roots for file in (REPOSITORY / root).rglob("*.py")):
        declared = always | for_training if file.parent.name == "training" else always
        for module in imports_of(file):
            top, *rest = module.split(".")
            if top in sys.stdlib_module_names or top == "pegboard":
                continue
            known = SOURCES.get(".".join([top, *rest[:1]])) or SOURCES.get(top)
            sources = {known} if known else set(map(name_in, installed.get(top, [top])))
            used |= sources
            if not sources & declared:
                undeclared.add(f"{module} in {file.name}")
    assert undeclared == set()
    assert not always - used
