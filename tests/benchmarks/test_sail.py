from benchmarks.sail.corpus import MAPS, make_fold, read_corpus
from wayword.routes.maps.route_map import Path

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
