"""Small PDDL worlds of different shapes, at any size. Each function gives a world and a PDDL goal."""

import random
from itertools import pairwise

from wayword.worlds.pddl.parser import parse_pddl


def _world(domain, objects, facts):
    return parse_pddl(domain, f"(define (problem p) (:objects {objects}) (:init {' '.join(facts)}))")


def _names(prefix, count):
    return [f"{prefix}{n}" for n in range(count)]


def _all(parts):
    return f"(and {' '.join(parts)})"


GRIPPER = """(define (domain gripper)
 (:predicates (room ?r) (ball ?b) (hand ?g) (at-robby ?r) (at ?b ?r) (free ?g) (carry ?b ?g))
 (:action move :parameters (?a ?b) :precondition (and (room ?a) (room ?b) (at-robby ?a))
  :effect (and (at-robby ?b) (not (at-robby ?a))))
 (:action pick :parameters (?b ?r ?g)
  :precondition (and (ball ?b) (room ?r) (hand ?g) (at ?b ?r) (at-robby ?r) (free ?g))
  :effect (and (carry ?b ?g) (not (at ?b ?r)) (not (free ?g))))
 (:action drop :parameters (?b ?r ?g) :precondition (and (ball ?b) (room ?r) (hand ?g) (carry ?b ?g) (at-robby ?r))
  :effect (and (at ?b ?r) (free ?g) (not (carry ?b ?g)))))"""


def gripper(size, seed=0):
    balls = _names("ball", size)
    facts = ["(room a) (room b) (hand left) (hand right) (free left) (free right) (at-robby a)"]
    facts += [f"(ball {ball}) (at {ball} a)" for ball in balls]
    return _world(GRIPPER, f"a b left right {' '.join(balls)}", facts), _all(f"(at {ball} b)" for ball in balls)


BLOCKS = """(define (domain blocks) (:predicates (on ?x ?y) (down ?x) (clear ?x) (empty) (held ?x))
 (:action lift :parameters (?x) :precondition (and (clear ?x) (down ?x) (empty))
  :effect (and (held ?x) (not (clear ?x)) (not (down ?x)) (not (empty))))
 (:action lower :parameters (?x) :precondition (held ?x) :effect (and (clear ?x) (down ?x) (empty) (not (held ?x))))
 (:action stack :parameters (?x ?y) :precondition (and (held ?x) (clear ?y))
  :effect (and (on ?x ?y) (clear ?x) (empty) (not (held ?x)) (not (clear ?y))))
 (:action unstack :parameters (?x ?y) :precondition (and (on ?x ?y) (clear ?x) (empty))
  :effect (and (held ?x) (clear ?y) (not (on ?x ?y)) (not (clear ?x)) (not (empty)))))"""


def blocks(size, seed=0):
    rng, names = random.Random(seed), _names("b", size)

    def towers():
        order = rng.sample(names, size)
        return {top: below for top, below in pairwise(order) if rng.random() < 0.8}

    start = towers()
    facts = ["(empty)", *(f"(on {name} {start[name]})" if name in start else f"(down {name})" for name in names)]
    facts += [f"(clear {name})" for name in names if name not in start.values()]
    return _world(BLOCKS, " ".join(names), facts), _all(f"(on {top} {below})" for top, below in towers().items())


FREIGHT = """(define (domain freight) (:types truck plane - vehicle vehicle parcel - mover airport - site site town)
 (:predicates (at ?x - mover ?s - site) (in ?p - parcel ?v - vehicle) (part ?s - site ?t - town))
 (:action load :parameters (?p - parcel ?v - vehicle ?s - site) :precondition (and (at ?p ?s) (at ?v ?s))
  :effect (and (in ?p ?v) (not (at ?p ?s))))
 (:action unload :parameters (?p - parcel ?v - vehicle ?s - site) :precondition (and (in ?p ?v) (at ?v ?s))
  :effect (and (at ?p ?s) (not (in ?p ?v))))
 (:action drive :parameters (?v - truck ?a ?b - site ?t - town)
  :precondition (and (at ?v ?a) (part ?a ?t) (part ?b ?t)) :effect (and (at ?v ?b) (not (at ?v ?a))))
 (:action fly :parameters (?v - plane ?a ?b - airport) :precondition (at ?v ?a)
  :effect (and (at ?v ?b) (not (at ?v ?a)))))"""


def freight(size, seed=0):
    rng, towns, parcels = random.Random(seed), range(2 + size // 3), _names("p", size)
    sites = [f"{kind}{town}" for town in towns for kind in ("port", "shop")]
    objects = " ".join(f"t{n} - town port{n} - airport shop{n} - site van{n} - truck" for n in towns)
    facts = [f"(part port{n} t{n}) (part shop{n} t{n}) (at van{n} shop{n})" for n in towns]
    facts += ["(at jet port0)", *(f"(at {parcel} {rng.choice(sites)})" for parcel in parcels)]
    world = _world(FREIGHT, f"{objects} jet - plane {' '.join(parcels)} - parcel", facts)
    return world, _all(f"(at {parcel} {rng.choice(sites)})" for parcel in parcels)


LIFT = """(define (domain lift) (:types floor rider)
 (:predicates (lift-at ?f - floor) (above ?a ?b - floor) (from ?r - rider ?f - floor) (to ?r - rider ?f - floor)
              (aboard ?r - rider) (served ?r - rider))
 (:action travel :parameters (?a ?b - floor) :precondition (and (lift-at ?a) (or (above ?a ?b) (above ?b ?a)))
  :effect (and (lift-at ?b) (not (lift-at ?a))))
 (:action stop :parameters (?f - floor) :precondition (lift-at ?f)
  :effect (forall (?r - rider) (and (when (and (aboard ?r) (to ?r ?f)) (and (served ?r) (not (aboard ?r))))
                                    (when (and (from ?r ?f) (not (served ?r))) (aboard ?r))))))"""


def lift(size, seed=0):
    rng, floors, riders = random.Random(seed), _names("f", 2 * size), _names("r", size)
    facts = ["(lift-at f0)", *(f"(above {a} {b})" for a, b in pairwise(floors))]
    facts += ["(from {0} {1}) (to {0} {2})".format(rider, *rng.sample(floors, 2)) for rider in riders]
    world = _world(LIFT, f"{' '.join(floors)} - floor {' '.join(riders)} - rider", facts)
    return world, "(forall (?r - rider) (served ?r))"


GRID = """(define (domain grid) (:types node)
 (:predicates (wire ?a ?b - node) (source ?n - node) (shut ?n - node) (live ?n - node) (dark ?n - node))
 (:derived (live ?n - node) (or (source ?n) (exists (?m - node) (and (wire ?m ?n) (shut ?m) (live ?m)))))
 (:derived (dark ?n - node) (not (live ?n)))
 (:action connect :parameters (?n - node) :precondition (and (dark ?n) (not (shut ?n))) :effect (shut ?n))
 (:action feed :parameters (?n - node) :precondition (source ?n) :effect (shut ?n))
 (:action cut :parameters (?n - node) :precondition (shut ?n) :effect (not (shut ?n))))"""


def power(size, seed=0):
    """A line of switches, each to be shut before the current reaches it: a recursive derived predicate."""
    nodes = _names("n", size + 2)
    facts = [
        "(source n0) (shut n0)",
        *(f"(wire {a} {b}) (wire {b} {a})" for a, b in pairwise(nodes)),
    ]
    return _world(GRID, f"{' '.join(nodes)} - node", facts), f"(and (live {nodes[-2]}) (dark {nodes[-1]}))"


TOUR = """(define (domain tour) (:predicates (at ?c) (road ?a ?b) (seen ?c))
 (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
  :effect (and (at ?b) (seen ?b) (not (at ?a)))))"""


def tour(size, seed=0):
    """Moves with a side effect that only the goal reads."""
    cells = {(x, y): f"c{x}-{y}" for x in range(size) for y in range(size)}
    steps = ((0, 1), (1, 0), (0, -1), (-1, 0))
    roads = [
        f"(road {c} {cells[x + i, y + j]})" for (x, y), c in cells.items() for i, j in steps if (x + i, y + j) in cells
    ]
    goal = _all(f"(seen {cell})" for cell in list(cells.values())[1:])
    return _world(TOUR, " ".join(cells.values()), ["(at c0-0)", *roads]), goal


SAMPLES = [gripper, blocks, freight, lift, power, tour]
