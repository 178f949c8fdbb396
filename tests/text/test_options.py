import re

import pytest

from smartreply.text.options import whole_options


@pytest.mark.parametrize(
    ("marked", "options"),
    [
        ("[Tea] or [coffee]?", ["Tea", "coffee"]),
        ("[The fold]-up one, or [the] stool?", ["The fold-up", "the stool"]),
        ("[June 3 at] 9:30 or [at] [5].", ["June 3 at 9:30", "at 5"]),
        ("In [oak] or walnut veneer?", ["oak", "walnut veneer"]),
        ("Does [noon] or so suit?", ["noon"]),
        ("- [9 a.m].\n- [Sunday (late])", ["9 a.m.", "Sunday (late)"]),
        ("Pick any colour except [red] or [pink].", []),
        ("Every evening but [Sunday] suits us.", []),
        ("We can't do [May], but [June] is open.", ["June"]),
        ("[Noon] is gone, unfortunately. Is [four] any good?", ["four"]),
        ("[Today] is no good, how about [Friday] or [Sunday]?", ["Friday", "Sunday"]),
        ("Is [9am] ET / [3pm] CET fine?", []),
        ("[9am] ET or [3pm] ET?", ["9am", "3pm"]),
    ],
)
def test_marks_become_whole_options(marked, options):
    marks = enumerate(re.finditer(r"\[.*?\]", marked))
    spans = [(mark.start() - 2 * number, mark.end() - 2 * number - 2) for number, mark in marks]
    assert whole_options(re.sub(r"[][]", "", marked), spans) == options
