from dataclasses import replace

import pytest
import torch

from wayword.placement.batching import batch_scenes, batch_words
from wayword.placement.layout import Scale, lay_out, thing_features
from wayword.placement.mentions import Names
from wayword.placement.placer import case_of, least_expected_distance, numbered
from wayword.placement.potentials import Potentials
from wayword.placement.symmetry import SYMMETRIES, Symmetry
from wayword.placement.tabletop import Tabletop

SCALE = Scale(1.0, (0.0, 0.0), (4.0, 4.0))
TABLE = Tabletop({"cup": (3, 3), "jug": (0, 0), "pot": (1, 0)}, Names({"cup": [], "jug": [], "pot": []}))
WORDS = {"left": (-1, 0), "right": (1, 0), "above": (0, 1), "below": (0, -1), "northeast": (1, 1)}
WORDS |= {"northwest": (-1, 1), "southeast": (1, -1), "southwest": (-1, -1)}


def batch(*texts, symmetry=SYMMETRIES[0]):
    cases = [case_of(TABLE.names.link(text), TABLE, thing_features(TABLE, SCALE), SCALE) for text in texts]
    return batch_words(cases, [symmetry] * len(cases), numbered(WORDS))


def scenes(count=1):
    return batch_scenes([lay_out(TABLE, "cup", SCALE)] * count)


def test_slots_are_the_free_places_round_the_things_that_stay():
    ring = {(x, y) for x in range(-1, 3) for y in range(-1, 2)} - {(0, 0), (1, 0)}
    assert sorted(map(tuple, scenes().slots[0].tolist())) == sorted(ring)


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_the_words_and_the_potential_turn_alike(symmetry):
    def turned(x, y):
        x, y = -x if symmetry.mirrors_x else x, -y if symmetry.mirrors_y else y
        return (y, x) if symmetry.transposes else (x, y)

    assert [WORDS[word] for word in symmetry.reworded(list(WORDS))] == [turned(*way) for way in WORDS.values()]
    torch.manual_seed(0)
    network, plain = Potentials(len(WORDS), SCALE).eval(), batch("jug")
    encoded, axes = network.encode(plain), torch.arange(-2.0, 3).expand(2, -1)
    shown, flagged = (
        network.worded(words, encoded, torch.tensor([0]), scenes(), axes)[0].view(5, 5)
        for words in (plain, replace(plain, symmetries=torch.tensor([SYMMETRIES.index(symmetry)])))
    )
    x, y = turned(2, 1)
    assert flagged[2 + 2, 2 + 1].item() == pytest.approx(shown[2 + x, 2 + y].item(), abs=1e-4)


def test_a_sentence_scores_the_same_beside_a_longer_one():
    network = Potentials(len(WORDS), SCALE).eval()
    alone, padded = batch("cup left jug"), batch("cup left jug", "cup above pot right jug below", symmetry=Symmetry())
    one, two = (
        network.where(words, network.encode(words), torch.zeros(count, dtype=torch.long), scenes(count))[0]
        for count, words in enumerate([alone, padded], 1)
    )
    assert torch.allclose(one, two, atol=1e-4)


def test_the_decision_is_the_median_place_unless_that_is_taken():
    places = torch.cartesian_prod(torch.arange(15.0), torch.arange(15.0))
    chances = torch.zeros(15, 15)
    chances[0, 0], chances[5, 0], chances[14, 0] = 0.4, 0.25, 0.35
    decided = [least_expected_distance(places, chances.flatten(), torch.tensor([at])) for at in ([9.0, 9], [5.0, 0])]
    assert [place.round().tolist() for place in decided] == [[5, 0], [4, 0]]
