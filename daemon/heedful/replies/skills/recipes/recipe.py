"""A recipe, whatever file it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

SCALES = "\ue000"
"""Stands before each number that grows with the recipe, as a time or a tin's size does not."""


class BadRecipe(Exception):
    """The message says what is wrong with the file, for `heedful doctor`."""


class Ingredient(NamedTuple):
    text: str
    name: str


@dataclass(frozen=True)
class Recipe:
    title: str
    servings: float | None
    ingredients: Sequence[Ingredient]
    steps: Sequence[str]

    @staticmethod
    def from_json(fields: Mapping[str, Any]) -> "Recipe":
        return Recipe(**{**fields, "ingredients": [Ingredient(*each) for each in fields["ingredients"]]})
