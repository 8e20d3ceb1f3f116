import json

import pytest

from heedful.cli.main import main
from heedful.config.places import state_directory

ROWS = """Text,Intent,Slots,Now,Due
set a timer for five minutes,timer.set,"{""date_time"": [""for five minutes""]}",,
set a timer for five minutes,alarm.set,,,
yes please,yes,,,
book me a flight,other,,,
volume up,other,,,
remind me tomorrow at 9 to call,,,2027-03-10 13:00,2027-03-11 09:00
remind me tomorrow at 9 to call,,,2027-03-10 13:00,2027-03-11 21:00
"""


def test_the_figures_count_each_kind_of_outcome(tmp_path):
    (path := tmp_path / "rows.csv").write_text(ROWS, encoding="utf-8-sig", newline="\r\n")
    assert main(["bench", "understanding", str(path), "--out", str(tmp_path)]) == 0
    figures = json.loads((tmp_path / "understanding.json").read_text())["figures"]
    assert figures["Supported requests understood"] == [2, 3]
    assert figures["... that get a wrong action"] == [1, 3]
    assert figures["Out-of-scope requests that change anything"] == [1, 2]
    assert figures["Times set right"] == figures["Times set wrong"] == [1, 2]


@pytest.mark.parametrize(
    ("text", "advice"),
    [("a,b\n1,2\n", "name the columns"), ("text,due\nhi,soon\n", "line 2"), ("text,intent\n", "no row")],
)
def test_a_bad_file_is_explained(tmp_path, capsys, text, advice):
    (path := tmp_path / "rows.csv").write_text(text)
    assert main(["bench", "understanding", str(path)]) == 1
    assert advice in capsys.readouterr().err


def test_a_dry_run_shows_each_request_and_stores_nothing(capsys):
    assert main(["ask", "--dry-run", "add eggs to the shopping list and turn off the lamp"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        '"add eggs to the shopping list" is list_add (items: eggs, name: shopping); reader: templates',
        "  would add eggs to the shopping list",
        '"turn off the lamp" is no intent; reader: none; unused: "turn off the lamp"',
        "  would be declined",
    ]
    assert not state_directory().exists()
