import html
import itertools
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

import wayword
from wayword.cli import run_command
from wayword.pictures import Picture, floor_of, floors
from wayword.pictures.floor_plan import BOX_WIDTH, FloorPlan, along
from wayword.pictures.layout import arrange
from wayword.worlds.pddl.parser import parse_pddl

ERRAND = "placed(mug1, sink) and always not robot_in(study)"
HAULAGE = """(define (domain haulage) (:types lorry crate town)
  (:predicates (parked ?l - lorry ?t - town) (lies ?c - crate ?t - town) (bears ?l - lorry ?c - crate)
    (road ?a ?b - town))
  (:action drive :parameters (?l - lorry ?a ?b - town) :precondition (and (parked ?l ?a) (road ?a ?b))
    :effect (and (not (parked ?l ?a)) (parked ?l ?b)))
  (:action load :parameters (?l - lorry ?c - crate ?t - town) :precondition (and (parked ?l ?t) (lies ?c ?t))
    :effect (and (not (lies ?c ?t)) (bears ?l ?c))))"""
TOWNS = """(define (problem p) (:domain haulage) (:objects van - lorry tea - crate ayr bath ely - town)
  (:init (parked van ayr) (lies tea bath) (road ayr bath) (road bath ely)))"""


def of_class(node, name):
    return [part for part in node.iter() if f"ww-{name}" in part.get("class", "").split()]


def text_of(node):
    return next(part.text for part in node.iter() if part.tag.endswith("}text"))


def rooms_in(svg, moment=0):
    """Each place's name, and the names listed in it at that moment."""
    root = ElementTree.fromstring(re.search(r"<svg.*</svg>", svg, re.DOTALL)[0])
    for version in root.iterfind(".//*[@data-from]"):
        if not int(version.get("data-from")) <= moment < float(version.get("data-to", "inf")):
            version.clear()
    return {text_of(place): [text_of(row) for row in of_class(place, "row")] for place in of_class(root, "place")}


def trips_in(svg):
    return [trip.get("data-steps") for trip in of_class(ElementTree.fromstring(svg), "trip")]


def house(tmp_path, **data):
    (tmp_path / "world.json").write_text(json.dumps(data))
    return wayword.load_world(tmp_path / "world.json")


@pytest.fixture(scope="module")
def errand():
    return wayword.plan_goal(ERRAND, wayword.load_world("flat"))


def test_the_still_picture_has_the_start_the_route_and_the_steps(errand):
    svg = Picture(errand).svg()
    assert rooms_in(svg)["hall"] == ["robot", "shelf", "mug1", "umbrella"]
    assert trips_in(svg) == ["3", "4"]
    assert [step.text for step in of_class(ElementTree.fromstring(svg), "step")] == errand.step_texts()
    assert svg == Picture(errand).svg()


def test_the_page_has_every_moment_and_needs_no_other_file(errand):
    page = Picture(errand).html()
    assert rooms_in(page, 3)["living room"][:2] == ["robot", "mug1"]
    kitchen = rooms_in(page, len(errand.steps))["kitchen"]
    assert kitchen[kitchen.index("sink") + 1] == "mug1"
    assert re.findall(r"\w+://[^\"]*", page) == ["http://www.w3.org/2000/svg"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_steps_in_a_browser(errand, tmp_path):
    clicks = """<script>
      for (let n = 0; n < 4; n++) document.querySelector("#next").click();
      document.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
      const shown = [...document.querySelectorAll(".ww-here :is(.ww-name, .ww-row text)")]
        .filter(part => part.getBoundingClientRect().width);
      document.title = [document.querySelector("output").value, ...shown.map(part => part.firstChild.data)].join("|");
    </script></body>"""
    (tmp_path / "page.html").write_text(Picture(errand).html().replace("</body>", clicks), encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--dump-dom"]
    flags += ["--disable-quic", "--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'user'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    done = subprocess.run(["chromium", *flags, (tmp_path / "page.html").as_uri()], capture_output=True, timeout=120)
    assert b"<title>3 / 6|living room|robot|mug1|me|" in done.stdout


def test_users_text_stays_text(tmp_path):
    room, thing = "</svg><b>&$x", '"><script>'
    world = house(tmp_path, rooms=[room], things={thing: {"in": room, "color": '" onload="x'}}, robot={"in": room})
    picture = Picture(wayword.plan_goal(f"holding({json.dumps(thing)})", world), title="</title><script>\x00")
    assert rooms_in(picture.svg()) == {room: ["robot", thing]}
    assert picture.html().count("<script>") == 1
    assert "onload" not in picture.html()


def test_a_pddl_world_is_drawn_from_the_shape_of_its_facts():
    result = wayword.plan_goal("(and (bears van tea) (parked van ely))", parse_pddl(HAULAGE, TOWNS))
    picture = Picture(result)
    assert rooms_in(picture.svg()) == {"ayr": ["van"], "bath": ["tea"], "ely": []}
    assert rooms_in(picture.html(), 3) == {"ayr": [], "bath": [], "ely": ["van", "tea"]}
    assert trips_in(picture.svg()) == ["1", "3"]


def test_a_large_world_is_cut_to_what_matters(tmp_path):
    rooms = [f"room{n}" for n in range(200)]
    books = {f"book{n}": {"in": "room102"} for n in range(100)}
    world = house(
        tmp_path, rooms=rooms, passages=list(itertools.pairwise(rooms)), things=books, robot={"in": "room100"}
    )
    svg = Picture(wayword.plan_goal("holding(book99)", world)).svg()
    assert len(shown := rooms_in(svg)) == 30
    assert "book99" in shown["room102"]
    assert "Showing 30 of 200 rooms." in svg
    assert "and 85 more" in svg


def test_known_positions_decide_the_sides():
    cells = arrange(["b", "a", "c"], [("a", "b"), ("b", "c")], {"a": (0, 0), "b": (5, 0.1), "c": (5.1, 5)})
    assert cells["a"][0] <= cells["b"][0]
    assert cells["c"][1] <= cells["b"][1]
    assert len(set(cells.values())) == 3


@pytest.mark.parametrize(("columns", "rows"), [(3, 3), (1, 4), (4, 1)])
def test_no_link_crosses_a_room_or_leaves_the_picture(columns, rows):
    cells = {str(cell): cell for cell in itertools.product(range(columns), range(rows))}
    plan = FloorPlan(cells, dict.fromkeys(cells, 3), has_links=True)
    for ends in itertools.permutations(cells, 2):
        for x, y in (along(plan.path(*ends), share / 20) for share in range(2, 19)):
            assert 0 <= x <= plan.width and 0 <= y <= plan.height
            assert not any(0 < x - box.x < BOX_WIDTH and 0 < y - box.y < box.height for box in plan.boxes.values())


def test_worlds_and_results_show_themselves_in_a_notebook(errand):
    assert "study" in rooms_in(errand.start._repr_html_())
    assert html.unescape(re.search(r'srcdoc="([^"]*)"', errand._repr_html_())[1]) == Picture(errand).html()
    refused = wayword.plan_goal("holding(sofa)", errand.start)
    assert "sofa" in of_class(ElementTree.fromstring(refused._repr_html_()), "title")[0].text


def test_the_command(tmp_path, capsys):
    def show(*arguments):
        return run_command(["show", "--world", "flat", *map(str, arguments)])

    assert show() == 0
    assert len(rooms_in(capsys.readouterr().out)) == 7
    assert show("--goal", ERRAND, "-o", tmp_path / "a.svg", "-o", tmp_path / "a.html") == 0
    assert show("--goal", "holding(sofa)", "-o", tmp_path / "b.svg") == 4
    assert show("-o", tmp_path / "c.svg", "-o", tmp_path / "c.png") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "a.svg"]
    assert trips_in((tmp_path / "a.svg").read_text(encoding="utf-8")) == ["3", "4"]


def test_one_floor_has_its_rooms_the_robot_and_the_ways_off_it():
    world = wayword.load_world("hospital")
    assert (floors(world), floor_of(world)) == ([0, 1, 2], 1)
    assert rooms_in(Picture(world, floor=2).map()) == {
        "landing": ["lift1"],
        "laboratory": ["Dr Weiss", "workbench", "freezer"],
    }
    assert rooms_in(Picture(world, floor=1).map())["nurses office"][:2] == ["robot", "badge"]
    with pytest.raises(wayword.InputError, match="the floors are 0, 1, 2"):
        Picture(world, floor=7)


def test_a_floor_keeps_its_layout_as_the_robot_moves():
    def columns(world):
        places = of_class(ElementTree.fromstring(Picture(world, floor=1).map()), "place")
        return [place.get("transform").split()[0] for place in places]

    world = wayword.load_world("hospital")
    assert columns(world) == columns(world.changed({("robot_in", "cedar ward"): True}))


def test_a_plan_with_a_skill_a_message_and_an_escort_is_drawn():
    goal = (
        'labelled(sample1) and eventually does say(me, "<hi>") and eventually does lead(Priya) and in(Priya, landing)'
    )
    page = Picture(wayword.plan_goal(goal, wayword.load_world("hospital"))).html()
    assert all(words in page for words in ("sample1: labelled", "Priya: led", "cedar door: open", "&lt;hi&gt;"))


@pytest.mark.parametrize(
    ("command", "file"),
    [(["show", "-o", "map.svg"], "map.svg"), (["export", "--goal", ERRAND, "-o", "."], "problem.pddl")],
)
def test_a_written_file_is_replaced_only_until_it_is_edited(command, file, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = [*command, "--world", "flat"]
    assert run_command(command) == run_command(command) == 0
    edited = (tmp_path / file).read_text().replace("mug1", "cup1")
    (tmp_path / file).write_text(edited)
    assert run_command(command) == 2
    assert f"{file}: the file has been edited" in capsys.readouterr().err
    assert (tmp_path / file).read_text() == edited
    assert run_command([*command, "--force"]) == 0
