"""Turns hassil's sentence templates into trees of whole words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Generic, TypeVar

from hassil import expression as hassil
from hassil import parse_sentence

from heedful.languages import current, words_of

T = TypeVar("T")
Rules = tuple[tuple[str, str], ...]


class TemplateError(ValueError):
    pass


@dataclass(frozen=True)
class Slot:
    kind: str
    name: str


@dataclass(frozen=True)
class Chain:
    parts: tuple["Node", ...]
    any_order: bool = False


@dataclass(frozen=True)
class Choice:
    options: tuple["Node", ...]


Node = frozenset[str] | Slot | Chain | Choice
"""A set stands for any one of its words."""


@dataclass(frozen=True)
class Template:
    root: Node
    needs: tuple[frozenset[str], ...]  # a sentence with no word from one of these cannot match
    slots: tuple[Slot, ...]
    words: frozenset[str]


class Sieve(Generic[T]):
    """Finds the few templates that have all their needs met, without a look at each of the others."""

    def __init__(self, owned: Iterable[tuple[T, Template]]) -> None:
        bits: dict[frozenset[str], int] = {}
        self._owned = [
            (owner, template, sum(bits.setdefault(need, 1 << len(bits)) for need in set(template.needs)))
            for owner, template in owned
        ]
        self._meets: dict[str, int] = {}
        for need, bit in bits.items():
            for word in need:
                self._meets[word] = self._meets.get(word, 0) | bit

    def possible(self, words: Iterable[str]) -> list[tuple[T, Template]]:
        met = 0
        for word in words:
            met |= self._meets.get(word, 0)
        return [(owner, template) for owner, template, needs in self._owned if needs & met == needs]


def compile_template(text: str, rules: Rules = ()) -> Template:
    return _compile(text, rules, current().code)


@cache
def _compile(text: str, rules: Rules, language: str) -> Template:
    if not text:
        return Template(Chain(()), (), (), frozenset())
    if any(text.count(left) != text.count(right) for left, right in ("()", "[]", "{}", "<>")):
        raise TemplateError(f"{text!r} has a bracket that is not closed")
    try:
        root = _node(parse_sentence(text).expression, rules)
    except TemplateError:
        raise
    except Exception as error:  # hassil reports bad syntax in several ways, assertions among them
        raise TemplateError(f"{text!r} is not a valid template") from error
    leaves = dict.fromkeys(_leaves(root))
    slots = tuple(leaf for leaf in leaves if isinstance(leaf, Slot))
    words = frozenset(word for leaf in leaves if isinstance(leaf, frozenset) for word in leaf)
    return Template(root, tuple(_needs(root)), slots, words)


def _node(expression: hassil.Expression, rules: Rules) -> Node:
    match expression:
        case hassil.TextChunk():
            return _text(expression.original_text)
        case hassil.ListReference():
            return Slot(expression.list_name, expression.slot_name)
        case hassil.RuleReference():
            if (rule := dict(rules).get(expression.rule_name)) is None:
                raise TemplateError(f"there is no rule <{expression.rule_name}>")
            return compile_template(rule, rules).root
        case hassil.Alternative():
            return _choice([_node(item, rules) for item in expression.items])
        case hassil.Permutation():
            return Chain(tuple(_node(item, rules) for item in expression.items), any_order=True)
    assert isinstance(expression, hassil.Group)
    return _chain([_word(pieces, rules) for pieces in _unspaced_runs(expression.items)])


def _text(text: str) -> Node:
    return _chain([frozenset([word]) for word in words_of(text)])


def _unspaced_runs(items: list[hassil.Expression]) -> Iterator[list[hassil.Expression]]:
    run: list[hassil.Expression] = []
    for item in items:
        if isinstance(item, hassil.TextChunk):
            for number, piece in enumerate(item.original_text.split(" ")):
                if number and run:
                    yield run
                    run = []
                if piece:
                    run.append(hassil.TextChunk(piece))
        else:
            run.append(item)
    if run:
        yield run


def _word(pieces: list[hassil.Expression], rules: Rules) -> Node:
    """Pieces with no space between, as in "timer[s]", spell words together."""
    spellings = _spellings(hassil.Sequence(pieces)) if len(pieces) > 1 else []
    if spellings:
        return _choice([_text(spelling) for spelling in spellings])
    return _chain([_node(piece, rules) for piece in pieces])


def _spellings(expression: hassil.Expression) -> list[str]:
    """Empty if there is more to it than text."""
    if isinstance(expression, hassil.TextChunk):
        return [expression.original_text]
    if not isinstance(expression, hassil.Sequence | hassil.Alternative):
        return []
    parts = [_spellings(item) for item in expression.items]
    if isinstance(expression, hassil.Sequence):
        return ["".join(pieces) for pieces in product(*parts)]
    return [spelling for part in parts for spelling in part] if all(parts) else []


def _chain(parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Chain(tuple(parts))


def _choice(options: list[Node]) -> Node:
    words = frozenset(word for option in options if isinstance(option, frozenset) for word in option)
    merged: list[Node] = [words] if words else []
    merged += [option for option in options if not isinstance(option, frozenset)]
    return merged[0] if len(merged) == 1 else Choice(tuple(merged))


def _needs(node: Node) -> list[frozenset[str]]:
    match node:
        case frozenset():
            return [node]
        case Chain():
            return [need for part in node.parts for need in _needs(part)]
        case Choice() if all(each := [_needs(option) for option in node.options]):
            rarest = (min(needs, key=_commonness) for needs in each)
            return [frozenset().union(*rarest)]
    return []


def _commonness(words: frozenset[str]) -> int:
    return sum(current().leeway.role([word], 0, True) == "soft" for word in words)


def _leaves(node: Node) -> Iterator[Slot | frozenset[str]]:
    if isinstance(node, Slot | frozenset):
        yield node
    else:
        for child in node.parts if isinstance(node, Chain) else node.options:
            yield from _leaves(child)
