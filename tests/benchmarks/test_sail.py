import pytest

from benchmarks.sail.corpus import MAPS, make_fold, read_corpus
from benchmarks.sail.literal import follow_literally
from wayword.routes.maps.route_map import Path, Pose

MAP = """<map><nodes><node x="0" y="0" item=""/><node x="0" y="1" item="lamp"/></nodes>
<edges><edge node1="0,0" node2="0,1" wall="fish" floor="blue"/></edges></map>"""
FACE, WALK = "(0, 0, -1), (0, 0, 180)", "(0, 0, 180), (0, 1, 180)"


def corpus(folder):
    def examples(*rows):
        listed = (
            f'<example id="{name}{suffix}" map="{name.title()}">'
            f"<instruction>{text}</instruction><path>[{path}]</path></example>"
            for name in MAPS
            for suffix, text, path in rows
        )
        return f"<examples>{''.join(listed)}</examples>"

    (folder / "maps").mkdir()
    for name in MAPS:
        (folder / "maps" / f"map-{name}.xml").write_text(MAP)
    (folder / "SingleSentence.xml").write_text(examples(("-1", "face it", FACE), ("-2", "walk", WALK)))
    (folder / "Paragraph.xml").write_text(examples(("", "face it. walk.", f"{FACE}, (0, 1, 180)")))
    return read_corpus(folder)


def test_an_unknown_start_heading_is_zero_whatever_the_path_does(tmp_path):
    (directions,) = corpus(tmp_path)["grid"]
    assert [pair.path for pair in directions.sentences] == [Path(("0,0",), 0, 180), Path(("0,0", "0,1"), 180, 180)]
    assert directions.paragraph.path == Path(("0,0", "0,1"), 0, None)


def test_the_test_map_is_in_neither_training_nor_development(tmp_path):
    fold = make_fold(corpus(tmp_path), "jelly", seed=0)
    seen = {directions.paragraph.map for directions in fold.training + fold.development}
    assert len(seen) == 2
    assert fold.test[0].paragraph.map not in seen


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("Turn right. Turn right and walk forward once.", Pose("0,1", 180)),
        ("Face the lamp. Go along the blue hall to the lamp.", Pose("0,1", 180)),
        ("Turn around. Go forward one segment to the dead end. Take a left.", Pose("0,1", 90)),
        ("Turn right and.", None),
        ("Turn.", None),
        ("Turn around. Walk forward.", None),
        ("Turn around. Walk forward twice.", None),
        ("Turn around. Go forward one segment to the easel.", None),
        ("Turn around. Go along the brick to the lamp.", None),
        ("Put your back to the wall.", None),
    ],
)
def test_the_literal_reader_gives_up_on_what_is_broken_vague_or_false(tmp_path, text, end):
    poses = follow_literally(text, corpus(tmp_path)["grid"][0].paragraph.map, Pose("0,0"))
    assert (poses and poses[-1]) == end
