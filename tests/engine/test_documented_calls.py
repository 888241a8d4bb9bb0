"""The calls that the manual shows are those that the API takes."""

import ast
import inspect
import re

import pytest

from support import ROOT
from throng import api

PAGES = {name: (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("api.md", "extending.md")}
CALLS = [
    (name, arguments)
    for text in PAGES.values()
    for name, arguments in re.findall(r"`(?:api\.)?(\w+)\(([^`]*)\)`", text)
    if name in api.__all__
]


def test_every_function_is_in_the_manual():
    functions = {name for name in api.__all__ if inspect.isfunction(getattr(api, name))}
    assert functions - {name for name, _ in CALLS} == {"add_system"}  # Its worked example is run with its page.


@pytest.mark.parametrize(("name", "arguments"), CALLS, ids=[name for name, _ in CALLS])
def test_a_call_has_the_order_and_the_defaults_that_the_manual_shows(name, arguments):
    shown = ast.parse(f"def call({arguments.replace('…', '...')}): pass").body[0].args
    parameters = inspect.signature(getattr(api, name)).parameters.values()
    in_order = [parameter for parameter in parameters if parameter.kind == parameter.POSITIONAL_OR_KEYWORD]
    assert [argument.arg for argument in shown.args] == [parameter.name for parameter in in_order]
    assert bool(shown.kwarg) == any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters)
    required = [inspect.Parameter.empty] * (len(shown.args) - len(shown.defaults))
    for default, parameter in zip([*required, *map(ast.literal_eval, shown.defaults)], in_order, strict=True):
        assert default is ... or default == parameter.default, parameter.name


def test_arguments_in_order_mean_the_same_as_by_keyword():
    food = [(0.5, 0.5)]
    ants = api.ants(100, food)
    assert ants == api.ants(count=100, food=food)
    assert api.world([ants], None, 5, 10) == api.world([ants], seconds=5, fps=10)
    with pytest.raises(api.ThrongError, match="seconds"):
        api.world([ants])
