import pytest

from wayword import InputError
from wayword.placement.mentions import Names

BLOCKS = Names({f"block{number}": ["block"] for number in range(1, 10)})
LOGOS = Names({"burger king": [], "coca cola": ["coke"], "shell": [], "heineken": [], "left bin": []})


@pytest.mark.parametrize(
    ("names", "text", "named"),
    [
        (BLOCKS, "Put block 5 left of the 7 block.", ["block5", "block7"]),
        (BLOCKS, "move five above six", ["block5", "block6"]),
        (BLOCKS, "move block one above block 2", ["block1", "block2"]),
        (BLOCKS, "put 5 2 block spaces left of 7", ["block5", "block7"]),
        (BLOCKS, "move block 5 one to the left, then 1.5 down", ["block5"]),
        (BLOCKS, "put 5 above 7, with three intervening empty spaces", ["block5", "block7"]),
        (LOGOS, "BurgerKing goes under Coca-Cola's corner", ["burger king", "coca cola"]),
        (LOGOS, "coke beside Heinekin", ["coca cola", "heineken"]),
        (LOGOS, "we shall put the king left of the left bin", ["burger king", "left bin"]),
    ],
)
def test_names_are_linked_and_counts_and_plain_words_are_not(names, text, named):
    assert names.link(text).named == named


@pytest.mark.parametrize(
    ("text", "strays"),
    [("put 5 left of 12", ("12",)), ("put the block left of 5", ("block",)), ("put the 5 block 2 rows up", ())],
)
def test_a_word_that_fits_no_thing_or_several_is_a_stray(text, strays):
    assert BLOCKS.link(text).strays == strays


def test_a_long_text_is_refused():
    with pytest.raises(InputError, match="the most is 1,000"):
        BLOCKS.link("left " * 300)
