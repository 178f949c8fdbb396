from dataclasses import replace

import numpy as np
import pytest

from smartreply.model.responses import Response, response_id
from smartreply.selection.ranking import Ranker


def test_an_intent_keeps_its_chance_and_leans_to_the_usual_wording(starter):
    known = {response.text: response for response in starter.responses}
    usual, rare, other = replace(known["Many thanks."], count=8), known["Thanks!"], replace(known["No."], count=99)
    added = Response(response_id("Ta muchly!"), "Ta muchly!", usual.intent, usual.act, usual.polarity)
    ranker = Ranker(starter.serving([usual, rare, other, added]))

    # The usual wording leans by √(1 + 8) = 3, so the intent's 0.4 is shared as 0.3 : 0.3.
    assert ranker.in_usual_words(np.array([0.1, 0.3, 0.4, 0.2])) == pytest.approx([0.2, 0.2, 0.4, 0.2])
