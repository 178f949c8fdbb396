import json
import math

import numpy as np
import pytest

from smartreply.model.vocabulary import BOUNDARY
from smartreply_pipelines.evaluation.baselines import Trigram
from smartreply_pipelines.evaluation.figures import figure
from smartreply_pipelines.evaluation.ranking import rank_of


def test_ranks_count_from_one_and_ties_favour_nobody():
    assert rank_of(np.array([0, 2]), np.array([[9, 1, 5], [9, 1, 5]])).tolist() == [1, 2]
    assert rank_of(np.zeros(2_000, dtype=int), np.zeros((2_000, 9))).mean() == pytest.approx(5, abs=0.2)


def test_the_interval_is_the_normal_one_for_a_share():
    measured = figure("hit", "coin", np.arange(400) % 2)
    assert (measured.value, measured.n) == (0.5, 400)
    assert measured.high - measured.low == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.15)


def test_the_trigram_model_is_a_distribution():
    model = Trigram([[3, 4, BOUNDARY], [3, 5, BOUNDARY], [4, BOUNDARY]], 6)
    following = [math.exp(model.log_probability([3, word]) - model.log_probability([3])) for word in range(6)]
    assert sum(following) == pytest.approx(1)
    assert following[4] > following[3]


def test_a_build_is_measured_beside_its_baselines(built):
    figures = json.loads((built / "evaluation.json").read_text())["figures"]
    ranking = {row["system"]: row for row in figures if row["measure"] == "MRR"}
    assert {"this model", "starter", "“Thanks!”"} <= {row["system"] for row in figures if "same act" in row["measure"]}
    assert {"both networks", "LSTM alone", "bag of words", "frequency", "random"} <= set(ranking)
    assert ranking["both networks"]["n"] > 0
    assert ranking["both networks"]["value"] > ranking["random"]["value"]
