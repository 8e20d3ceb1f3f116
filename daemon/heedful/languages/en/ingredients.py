"""What a level US cup of each ingredient weighs, spooned in. Cookery books differ by about a tenth."""

from collections.abc import Iterator

from heedful.languages.en.tokens import singular, words_of
from heedful.languages.words import Words, phrase_list

_CUP_ML = 236.588
_GRAMS = {
    "flour, plain flour, all purpose flour, white flour, self raising flour, self rising flour": 125,
    "bread flour, strong flour": 130,
    "whole wheat flour, wholemeal flour, cornstarch, corn starch, cornflour, icing sugar": 120,
    "powdered sugar, confectioners sugar, walnuts, pecans, chopped nuts": 118,
    "almond flour, ground almonds, parmesan, grated parmesan": 96,
    "sugar, white sugar, granulated sugar, caster sugar, lentils, dried beans": 200,
    "brown sugar": 215,
    "butter, margarine, cream cheese": 227,
    "oil, olive oil, vegetable oil, coconut oil": 217,
    "water, stock, vinegar, cream, heavy cream, double cream": 237,
    "milk, buttermilk, yogurt, yoghurt, sour cream": 244,
    "honey, golden syrup, molasses, treacle": 340,
    "maple syrup, jam": 318,
    "peanut butter": 258,
    "salt, table salt": 290,
    "baking powder": 192,
    "baking soda, bicarbonate of soda": 275,
    "rice, white rice, brown rice": 190,
    "couscous, quinoa, chocolate chips, semolina": 172,
    "oats, rolled oats, porridge oats, oatmeal": 90,
    "cocoa, cocoa powder, desiccated coconut, shredded coconut": 85,
    "cornmeal, polenta, raisins, sultanas, blueberries, peas, almonds": 148,
    "cheese, grated cheese, cheddar, mozzarella, breadcrumbs, bread crumbs": 112,
}
_BY_WORDS = {
    tuple(map(singular, words_of(name))): (name, grams / _CUP_ML)
    for names, grams in _GRAMS.items()
    for name in phrase_list(names)
}


def read_ingredient(words: Words, at: int) -> Iterator[tuple[int, tuple[str, float], float]]:
    for end in range(at + 1, min(at + 3, len(words)) + 1):
        if found := _BY_WORDS.get(tuple(map(singular, words[at:end]))):
            yield end, found, 0.0
