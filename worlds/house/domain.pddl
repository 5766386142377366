; The house world. Users see an action's leading arguments only: actions.py says which.
; The derived predicates are abbreviations, written out in every task that another planner is given.
(define (domain house)
  (:requirements :adl :derived-predicates :action-costs)
  (:types room fitting - place  thing door - fitting  place count)

  (:predicates
    (robot_in ?r - room)
    (robot_at ?x - thing)
    (holding ?x - thing)
    (hands_free ?n - count)
    (placed ?x - thing ?y - place)  ; directly in, on or with
    (in ?x - thing ?y - place)      ; at any depth; a carried thing is in no room
    (next_to ?x ?y - thing)
    (open ?x - fitting) (locked ?x - fitting) (switched_on ?x - fitting)
    (clean ?x - thing) (hot ?x - thing) (cold ?x - thing) (sliced ?x - thing)

    (portable ?x - thing) (surface ?x - thing) (container ?x - thing) (person ?x - thing)
    (washes ?x - thing) (heats ?x - thing) (cools ?x - thing) (cuts ?x - thing) (sliceable ?x - thing)
    (openable ?x - fitting) (switchable ?x - fitting)
    (soilable ?x - thing)           ; it is known whether it is clean
    (key_of ?x - fitting ?key - thing)
    (passage ?from ?to - room)
    (doorless ?from ?to - room)
    (doorway ?d - door ?from ?to - room)
    (door_of ?d - door ?r - room)
    (one_more ?n ?more - count))

  (:functions (length ?from ?to - room) (total-cost))

  (:derived (beside ?x - fitting)
    (or (robot_at ?x) (exists (?y - thing) (and (in ?x ?y) (robot_at ?y)))))
  (:derived (near ?x - fitting)
    (or (beside ?x)
        (holding ?x)
        (exists (?y - thing) (and (in ?x ?y) (holding ?y)))
        (exists (?r - room) (and (door_of ?x ?r) (robot_in ?r)))))
  (:derived (carried ?x - thing)
    (or (holding ?x) (exists (?y - thing) (and (in ?x ?y) (holding ?y)))))
  (:derived (shut_in ?x - fitting)
    (exists (?y - thing) (and (in ?x ?y) (openable ?y) (not (open ?y)))))
  (:derived (in_reach ?x - fitting) (and (near ?x) (not (shut_in ?x))))
  (:derived (dirty ?x - thing) (and (soilable ?x) (not (clean ?x))))

  (:action go_to_room
    :parameters (?to ?from - room)
    :precondition (and (robot_in ?from) (doorless ?from ?to))
    :effect (and (not (robot_in ?from)) (robot_in ?to) (forall (?x - thing) (not (robot_at ?x)))
                 (increase (total-cost) (length ?from ?to))))

  (:action go_through_door
    :parameters (?to ?from - room ?d - door)
    :precondition (and (robot_in ?from) (doorway ?d ?from ?to) (open ?d))
    :effect (and (not (robot_in ?from)) (robot_in ?to) (forall (?x - thing) (not (robot_at ?x)))
                 (increase (total-cost) (length ?from ?to))))

  (:action go_to_thing
    :parameters (?x - thing ?r - room)
    :precondition (and (robot_in ?r) (placed ?x ?r))
    :effect (and (forall (?y - thing) (not (robot_at ?y))) (robot_at ?x) (increase (total-cost) 1)))

  (:action pick
    :parameters (?x - thing ?free ?less - count)
    :precondition (and (portable ?x) (in_reach ?x) (not (holding ?x)) (hands_free ?free) (one_more ?less ?free))
    :effect (and (holding ?x) (not (robot_at ?x)) (not (hands_free ?free)) (hands_free ?less)
                 (forall (?y - place) (and (not (placed ?x ?y)) (not (in ?x ?y))))
                 (forall (?y - thing) (and (not (next_to ?x ?y)) (not (next_to ?y ?x))))
                 (forall (?z - thing ?y - place) (when (and (in ?z ?x) (in ?x ?y)) (not (in ?z ?y))))
                 (increase (total-cost) 1)))

  (:action put
    :parameters (?x ?y - thing ?free ?more - count)
    :precondition (and (holding ?x) (or (surface ?y) (container ?y)) (in_reach ?y) (imply (openable ?y) (open ?y))
                       (not (= ?x ?y)) (not (in ?y ?x)) (hands_free ?free) (one_more ?free ?more))
    :effect (and (not (holding ?x)) (not (hands_free ?free)) (hands_free ?more) (placed ?x ?y) (in ?x ?y)
                 (forall (?w - place) (when (in ?y ?w) (in ?x ?w)))
                 (forall (?z - thing) (when (in ?z ?x) (in ?z ?y)))
                 (forall (?z - thing ?w - place) (when (and (in ?z ?x) (in ?y ?w)) (in ?z ?w)))
                 (increase (total-cost) 1)))

  (:action give
    :parameters (?x ?y - thing ?free ?more - count)
    :precondition (and (holding ?x) (person ?y) (in_reach ?y)
                       (not (= ?x ?y)) (not (in ?y ?x)) (hands_free ?free) (one_more ?free ?more))
    :effect (and (not (holding ?x)) (not (hands_free ?free)) (hands_free ?more) (placed ?x ?y) (in ?x ?y)
                 (forall (?w - place) (when (in ?y ?w) (in ?x ?w)))
                 (forall (?z - thing) (when (in ?z ?x) (in ?z ?y)))
                 (forall (?z - thing ?w - place) (when (and (in ?z ?x) (in ?y ?w)) (in ?z ?w)))
                 (increase (total-cost) 1)))

  (:action put_next_to
    :parameters (?x ?other ?y - thing ?free ?more - count)
    :precondition (and (holding ?x) (placed ?other ?y) (beside ?y) (not (shut_in ?other))
                       (imply (openable ?y) (open ?y))  ; follows from the line above, but proofs cannot see that
                       (not (= ?x ?other)) (not (= ?x ?y)) (hands_free ?free) (one_more ?free ?more))
    :effect (and (not (holding ?x)) (not (hands_free ?free)) (hands_free ?more) (placed ?x ?y) (in ?x ?y)
                 (next_to ?x ?other) (next_to ?other ?x)
                 (forall (?w - place) (when (in ?y ?w) (in ?x ?w)))
                 (forall (?z - thing) (when (in ?z ?x) (in ?z ?y)))
                 (forall (?z - thing ?w - place) (when (and (in ?z ?x) (in ?y ?w)) (in ?z ?w)))
                 (increase (total-cost) 1)))

  (:action put_on_floor
    :parameters (?x - thing ?r - room ?free ?more - count)
    :precondition (and (holding ?x) (robot_in ?r) (hands_free ?free) (one_more ?free ?more))
    :effect (and (not (holding ?x)) (not (hands_free ?free)) (hands_free ?more) (placed ?x ?r) (in ?x ?r)
                 (forall (?y - thing) (not (robot_at ?y))) (robot_at ?x)
                 (forall (?z - thing) (when (in ?z ?x) (in ?z ?r)))
                 (increase (total-cost) 1)))

  (:action put_on_floor_next_to
    :parameters (?x ?other - thing ?r - room ?free ?more - count)
    :precondition (and (holding ?x) (robot_in ?r) (robot_at ?other) (placed ?other ?r) (not (= ?x ?other))
                       (hands_free ?free) (one_more ?free ?more))
    :effect (and (not (holding ?x)) (not (hands_free ?free)) (hands_free ?more) (placed ?x ?r) (in ?x ?r)
                 (next_to ?x ?other) (next_to ?other ?x) (not (robot_at ?other)) (robot_at ?x)
                 (forall (?z - thing) (when (in ?z ?x) (in ?z ?r)))
                 (increase (total-cost) 1)))

  (:action open
    :parameters (?x - fitting)
    :precondition (and (openable ?x) (in_reach ?x) (not (open ?x)) (not (locked ?x)))
    :effect (and (open ?x) (increase (total-cost) 1)))

  (:action close
    :parameters (?x - fitting)
    :precondition (and (openable ?x) (in_reach ?x) (open ?x) (not (locked ?x)))
    :effect (and (not (open ?x)) (increase (total-cost) 1)))

  (:action unlock
    :parameters (?x - fitting ?key - thing)
    :precondition (and (key_of ?x ?key) (openable ?x) (holding ?key) (in_reach ?x) (not (open ?x)) (locked ?x))
    :effect (and (not (locked ?x)) (increase (total-cost) 1)))

  (:action lock
    :parameters (?x - fitting ?key - thing)
    :precondition (and (key_of ?x ?key) (openable ?x) (holding ?key) (in_reach ?x) (not (open ?x)) (not (locked ?x)))
    :effect (and (locked ?x) (increase (total-cost) 1)))

  (:action switch_on
    :parameters (?x - fitting)
    :precondition (and (switchable ?x) (in_reach ?x) (not (switched_on ?x)))
    :effect (and (switched_on ?x) (increase (total-cost) 1)))

  (:action switch_off
    :parameters (?x - fitting)
    :precondition (and (switchable ?x) (in_reach ?x) (switched_on ?x))
    :effect (and (not (switched_on ?x)) (increase (total-cost) 1)))

  (:action wash
    :parameters (?x ?y - thing)
    :precondition (and (holding ?x) (washes ?y) (in_reach ?y))
    :effect (and (clean ?x) (increase (total-cost) 1)))

  (:action heat
    :parameters (?x ?y - thing)
    :precondition (and (holding ?x) (heats ?y) (in_reach ?y))
    :effect (and (hot ?x) (not (cold ?x)) (increase (total-cost) 1)))

  (:action cool
    :parameters (?x ?y - thing)
    :precondition (and (holding ?x) (cools ?y) (in_reach ?y))
    :effect (and (cold ?x) (not (hot ?x)) (increase (total-cost) 1)))

  (:action slice
    :parameters (?x ?y - thing)
    :precondition (and (sliceable ?x) (in_reach ?x) (holding ?y) (cuts ?y))
    :effect (and (sliced ?x) (increase (total-cost) 1))))
