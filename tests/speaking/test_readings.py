import pytest
from hypothesis import given
from hypothesis import strategies as st

from heedful.speaking.readings import read_aloud


def said(text):
    return " ".join(reading.spoken for reading in read_aloud(text, "en") if reading.spoken)


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Dr. Rao at 7 P.M.", "Doctor Rao at seven pee em."),
        ("at 6:05 am, or 11:30pm", "at six oh five eigh em, or eleven thirty pee em"),
        ("It is 7:00.", "It is seven o'clock."),
        ("at 19:45 or 14:00 or 00:00", "at nineteen forty five or fourteen hundred or midnight"),
        ("open 9-5", "open nine to five"),
        ("9am–5pm", "nine eigh em to five pee em"),
        ("I am 7", "I am seven"),
        ("March 3, 2025", "March third, twenty twenty five"),
        ("on 21 Sept. 1905", "on the twenty first of September nineteen oh five"),
        ("the 2nd of May", "the second of May"),
        ("Friday, December 25.", "Friday, December twenty fifth."),
        ("2008-02-29", "February twenty ninth, two thousand eight"),
        ("25/12/2026", "December twenty fifth, twenty twenty six"),
        (
            "It was 1999. Or 2020-2024.",
            "It was nineteen ninety nine. Or twenty twenty to twenty twenty four.",
        ),
        ("1950 people", "one thousand nine hundred fifty people"),
        ("Mon., Jan. 5", "Monday, January fifth"),
        ("2h 30m or 45 min. to go", "two hours thirty minutes or forty five minutes to go"),
        ("US$5/month for 10 sq ft", "five US dollars per month for ten square feet"),
        ("6'2\" and 10x", "six foot two and ten times"),
        ("It is 2400100.", "It is two million four hundred thousand one hundred."),
        ("v2.0.1 in C# at AT&T. Go", "v two dot zero dot one in C sharp at AT and T. Go"),
        ("since 1984", "since nineteen eighty four"),
        ("in 1969 was", "in nineteen sixty nine was"),
        ("in 1500 steps", "in one thousand five hundred steps"),
        ("the 1990s and the '80s", "the nineteen nineties and the eighties"),
        ("wait 30s", "wait thirty seconds"),
        ("450 rupees", "four hundred fifty rupees"),
        ("$4.50, $1 or $0.99", "four dollars and fifty cents, one dollar or ninety nine cents"),
        ("£1,200.00", "one thousand two hundred pounds"),
        ("Rs. 450", "four hundred fifty rupees"),
        ("₹1,50,000", "one hundred fifty thousand rupees"),
        ("$2.5 million or €3bn", "two point five million dollars or three billion euros"),
        ("12 €", "twelve euros"),
        ("$5-$10", "five dollars to ten dollars"),
        ("-3°C", "minus three degrees Celsius"),
        ("21.5 °C and 40%", "twenty one point five degrees Celsius and forty percent"),
        ("1 km at 60 km/h", "one kilometer at sixty kilometers per hour"),
        ("a 5-km run", "a five kilometer run"),
        ("5-10 min", "five to ten minutes"),
        ("1 1/2 tsp", "one and a half teaspoons"),
        ("2½ cups and 3/4", "two and a half cups and three quarters"),
        ("+1 (555) 123-4567", "plus one, five five five, one two three, four five six seven"),
        ("call 555-0142.", "call five five five, zero one four two."),
        ("9876543210", "nine eight seven, six five four, three two one zero"),
        ("020 7946 0958", "zero two zero, seven nine four six, zero nine five eight"),
        ("call 911", "call nine one one"),
        ("Your code is 4821.", "Your code is four eight two one."),
        ("3000000 people", "three million people"),
        ("the 101st and 22nd", "the one hundred first and twenty second"),
        ("No. 7 or #2", "number seven or number two"),
        ("order BK4729", "order B-K four seven two nine"),
        ("https://www.example.org/help?x=1", "example dot org slash help"),
        ("Write to jo_a@example.com.", "Write to jo underscore a at example dot com."),
        ("192.168.1.20", "one nine two dot one six eight dot one dot twenty"),
        ("2 + 2 = 4 & .5", "two plus two equals four and point five"),
        ("St. Mary on Baker St.", "Saint Mary on Baker Street."),
        ("tea, e.g. green, etc.", "tea, for example green, et cetera."),
        ("J. K. Rowling", "J K Rowling"),
        ("yes... no — maybe", "yes, no, maybe"),
        ("say [[h@l'oU]]", "say h at l'oU"),
    ],
)
def test_reads_as_a_person_would(written, spoken):
    assert said(written) == spoken


def test_spoken_words_stay_with_their_written_word():
    readings = read_aloud("Pay $2 million by 7 PM", "en")
    assert [(reading.text, reading.difference) for reading in readings] == [
        ("Pay", ""),
        ("$2", "two"),
        ("million", "million dollars"),
        ("by", ""),
        ("7", "seven"),
        ("PM", "pee em"),
    ]


def test_each_han_character_is_a_word():
    readings = read_aloud("你好，现在7点。", "cmn")
    assert [reading.text + reading.space for reading in readings] == ["你", "好，", "现", "在", "7", "点。 "]


FRAGMENTS = [
    *"0123456789 .,:-/$%+()[]#–½x\t\0٣²好",
    "00",
    "2024",
    " May ",
    "pm",
    "km",
    "st",
    "Rs. ",
    "the ",
    "s",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join) | st.text())
def test_any_text_is_read_and_joins_back(text):
    readings = read_aloud(text, "en")
    assert "".join(reading.text + reading.space for reading in readings).split() == text.split()
    assert not set("[]0123456789") & set("".join(reading.spoken for reading in readings))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("World War II", "World War two"),
        ("Henry VIII", "Henry the eighth"),
        ("10 - 3 = 7", "ten minus three equals seven"),
        ("CA 90210", "C-A nine zero two one zero"),
        ("the 1908 games", "the nineteen oh eight games"),
    ],
)
def test_numerals_that_are_no_plain_numbers(text, said):
    assert " ".join(reading.spoken for reading in read_aloud(text, "en")) == said
