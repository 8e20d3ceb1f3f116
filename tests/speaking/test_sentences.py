import pytest
from hypothesis import given
from hypothesis import strategies as st

from heedful.speaking.sentences import SentenceStream


def pieces(text, size, language="en"):
    stream = SentenceStream(language)
    given_out = [piece for at in range(0, len(text), size) for piece in stream.feed(text[at : at + size])]
    return given_out + stream.finish()


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See Dr. Rao at 7 P.M. on Monday. Okay?", ["See Dr. Rao at 7 P.M. on Monday.", "Okay?"]),
        ("It opens at 7 P.M. The rest is shut.", ["It opens at 7 P.M.", "The rest is shut."]),
        ("It is 7 p.m. Tuesday.", ["It is 7 p.m. Tuesday."]),
        ("It costs $4.50. Pay Rs. 20 more.", ["It costs $4.50.", "Pay Rs. 20 more."]),
        ("Ask J. K. Rowling. No. Ask me!", ["Ask J. K. Rowling.", "No.", "Ask me!"]),
        ("The answer is 5. 6 is wrong.", ["The answer is 5.", "6 is wrong."]),
        ('He said "go." Then he left.', ['He said "go."', "Then he left."]),
        ("**Bold** and `code` and _this_.", ["Bold and code and this."]),
        ("## Steps\n1. Boil it\n2. Pour\n- Drink\n---\n", ["Steps", "Boil it", "Pour", "Drink"]),
        ("See [the app](https://example.org/a). Bye", ["See the app.", "Bye"]),
        ("Great 🎉👍🏽! Done ✅.", ["Great!", "Done."]),
        ("Try this:\n```sh\nls. Then\n```\nDone.", ["Try this:", "Done."]),
        ("<think>Hmm. So.</think>Yes.", ["Yes."]),
        ("That is *very* good.", ["That is very good."]),
        ("*Hamlet* is a play.", ["Hamlet is a play."]),
        ("Read this. *Dune* has sand.", ["Read this.", "Dune has sand."]),
        ("2 * 3 is 6 in snake_case.", ["2 × 3 is 6 in snake_case."]),
        ("| a | b |\n|---|---|\n| 1 | 2 |", ["a, b", "1, 2"]),
        ("\x1b[31mRed\x07 text.", ["Red text."]),
        ("🎉 ... **", []),
        ("*leans in. Smiles* Hello there. *waves*", ["Hello there."]),
        ("Well, *clears throat* it is late (laughs).", ["Well, it is late."]),
        ("Sure! *winks at you* let us go.", ["Sure!", "let us go."]),
    ],
)
def test_gives_clean_sentences_however_the_text_is_chunked(text, expected, size):
    assert pieces(text, size) == expected


def test_a_sentence_is_given_as_soon_as_the_next_begins():
    stream = SentenceStream("en")
    assert stream.feed("It is late.") == []
    assert stream.feed(" G") == ["It is late."]


def test_the_first_clause_goes_ahead_but_later_sentences_stay_whole():
    sentence = "If you leave now, you will be there well before it gets dark."
    assert pieces(f"{sentence} {sentence}", 4) == [
        "If you leave now,",
        "you will be there well before it gets dark.",
        sentence,
    ]


def test_a_date_is_not_cut_from_its_year():
    assert pieces("The parcel left on March 3, 2025 from the depot.", 4)[0].endswith("depot.")


def test_cjk_punctuation():
    assert pieces("你好。他说：“好！”再见", 1, "zh") == ["你好。", "他说：“好！”", "再见"]
    assert pieces("네. 알겠습니다.", 1, "ko") == ["네.", "알겠습니다."]


@pytest.mark.parametrize("unit", ["word ", "好", "x", "12 ", "one, two and "])
def test_text_with_no_end_is_cut_and_nothing_is_lost(unit):
    result = pieces(unit * 300, 50)
    assert max(map(len, result)) <= 160
    assert "".join(result).replace(" ", "") == (unit * 300).replace(" ", "")


MARKED_UP = [
    "Go",
    "on",
    "it",
    " ",
    " ",
    ". ",
    ", ",
    "\n",
    "*",
    "**",
    "_",
    "`",
    "🎉",
    "1. ",
    "# ",
    "[",
    "](x)",
]


@given(st.lists(st.sampled_from(MARKED_UP), max_size=40).map("".join), st.integers(1, 5))
def test_chunking_changes_no_word(text, size):
    def letters(result):
        return "".join(filter(str.isalnum, "".join(result)))

    assert letters(pieces(text, size)) == letters(pieces(text, 1000))
