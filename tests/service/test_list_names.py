import pytest

from heedful.config.hearing import WakeSettings
from heedful.config.settings import Settings
from heedful.service.list_names import list_called

HOUSE = Settings(wake=WakeSettings(languages={"computer": "zh", "alexa": "ko"}))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("todo", "to-do"),
        ("to_do", "to-do"),
        ("shopping_list", "shopping"),
        ("购物清单", "shopping"),
        ("쇼핑 목록", "shopping"),
    ],
)
def test_it_is_the_list_that_speech_would_add_to(typed, name):
    assert list_called(typed, (), HOUSE) == name


def test_a_list_that_exists_keeps_its_name():
    assert list_called("Groceries", ["groceries"], HOUSE) == "groceries"
