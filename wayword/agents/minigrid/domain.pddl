; BabyAI, at the level of things and doors. Each step includes the walk to its thing, through any unlocked doors.
; A gate is a locked door, or an item that stands in the way.
(define (domain babyai)
  (:requirements :adl :derived-predicates)
  (:types door item - thing  key ball box - item)

  (:predicates
    (holding ?x - item) (hand_free)
    (open ?d - door) (locked ?d - door) (fits ?k - key ?d - door)
    (bars ?gate ?x - thing) (cleared ?gate - thing)
    ; from where the robot started, and only in that room
    (on_left ?x - thing) (on_right ?x - thing) (in_front ?x - thing) (behind ?x - thing))

  (:derived (barred ?x - thing) (exists (?gate - thing) (and (bars ?gate ?x) (not (cleared ?gate)))))

  (:action go_to
    :parameters (?x - thing)
    :precondition (and (not (holding ?x)) (not (barred ?x)))
    :effect (and))

  (:action pick
    :parameters (?x - item)
    :precondition (and (hand_free) (not (barred ?x)))
    :effect (and (holding ?x) (cleared ?x) (not (hand_free))))

  (:action drop
    :parameters (?x - item)
    :precondition (holding ?x)
    :effect (and (not (holding ?x)) (hand_free)))

  (:action put_next_to
    :parameters (?x - item ?y - thing)
    :precondition (and (holding ?x) (not (holding ?y)) (not (barred ?y)))
    :effect (and (not (holding ?x)) (hand_free)))

  (:action open
    :parameters (?d - door)
    :precondition (and (not (open ?d)) (not (locked ?d)) (not (barred ?d)))
    :effect (open ?d))

  (:action unlock
    :parameters (?d - door ?k - key)
    :precondition (and (locked ?d) (holding ?k) (fits ?k ?d) (not (barred ?d)))
    :effect (and (open ?d) (cleared ?d) (not (locked ?d))))

  (:action close
    :parameters (?d - door)
    :precondition (and (open ?d) (not (barred ?d)))
    :effect (not (open ?d)))

  ; The box is gone afterwards, and what was in it lies in its place.
  (:action unpack
    :parameters (?b - box)
    :precondition (and (not (holding ?b)) (not (barred ?b)))
    :effect (and)))
