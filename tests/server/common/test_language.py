"""The Croatian of each sentence for a director is there, and states the same facts."""

import ast
from string import Formatter

from pegboard.server.common.language import croatian
from tests.processes import REPOSITORY


def sentences():
    for path in sorted((REPOSITORY / "server").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def facts_in(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_every_sentence_has_its_croatian_and_none_is_left_over():
    assert {english for english, _ in sentences()} == set(croatian())


def test_both_languages_state_the_facts_that_are_given():
    for english, facts in sentences():
        assert facts_in(english) == facts_in(croatian()[english]) == facts, english
