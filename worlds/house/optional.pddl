  ; More sections of the domain in domain.pddl. actions.py takes only those that a house or a goal has a use for.

  (:predicates
    (leading ?p - thing)            ; like what is carried, someone who is led is in no room
    (following ?p - thing)
    (escorting) (trailing)          ; leading someone; following someone
    (may_lead ?p - thing)            ; the goal asks to lead them
    (bound_for ?p - thing ?r - room) ; the goal asks to follow them there
    (charges ?x - thing)
    (wears ?x - thing)
    (out_of_order ?x - place)
    (blocked ?from ?to - room)
    (self_closing ?d - door)
    (sprung_doorway ?d - door ?from ?to - room)
    (held_open ?d - door)                ; self-closing, and open until the robot moves
    (lift_stop ?l - fitting ?r - room)
    (lift_link ?l - fitting ?from ?to - room)
    (lift_waiting ?l - fitting))          ; the lift waits until the robot moves

  (:functions (ride_length ?l - fitting ?from ?to - room))

  (:derived (led ?x - thing)
    (or (leading ?x) (exists (?p - thing) (and (in ?x ?p) (leading ?p)))))

  (:action look_at
    :parameters (?x - fitting)
    :precondition (near ?x)
    :effect (increase (total-cost) 1))

  (:action look_round
    :parameters (?r - room)
    :precondition (robot_in ?r)
    :effect (increase (total-cost) 1))

  (:action say
    :parameters (?p - thing)
    :precondition (and (person ?p) (near ?p))
    :effect (increase (total-cost) 1))

  (:action ask
    :parameters (?p - thing)
    :precondition (and (person ?p) (near ?p))
    :effect (increase (total-cost) 1))

  (:action lead
    :parameters (?p - thing)
    :precondition (and (person ?p) (may_lead ?p) (beside ?p) (not (escorting)))
    :effect (and (leading ?p) (escorting) (not (may_lead ?p)) (forall (?y - thing) (not (robot_at ?y)))
                 (forall (?y - place) (and (not (placed ?p ?y)) (not (in ?p ?y))))
                 (forall (?y - thing) (and (not (next_to ?p ?y)) (not (next_to ?y ?p))))
                 (forall (?z - thing ?y - place) (when (and (in ?z ?p) (in ?p ?y)) (not (in ?z ?y))))
                 (increase (total-cost) 1)))

  (:action leave
    :parameters (?p - thing ?r - room)
    :precondition (and (person ?p) (leading ?p) (robot_in ?r))
    :effect (and (not (leading ?p)) (not (escorting)) (may_lead ?p) (placed ?p ?r) (in ?p ?r)
                 (forall (?y - thing) (not (robot_at ?y))) (robot_at ?p)
                 (forall (?z - thing) (when (in ?z ?p) (in ?z ?r)))
                 (increase (total-cost) 1)))

  (:action follow_to
    :parameters (?p - thing ?to ?from - room)
    :precondition (and (person ?p) (bound_for ?p ?to) (robot_in ?from) (beside ?p) (not (escorting)))
    :effect (and (not (bound_for ?p ?to)) (not (robot_in ?from)) (robot_in ?to)
                 (forall (?y - thing) (not (robot_at ?y))) (robot_at ?p)
                 (forall (?y - place) (and (not (placed ?p ?y)) (not (in ?p ?y)))) (placed ?p ?to) (in ?p ?to)
                 (forall (?y - thing) (and (not (next_to ?p ?y)) (not (next_to ?y ?p))))
                 (forall (?z - thing ?y - place) (when (and (in ?z ?p) (in ?p ?y)) (not (in ?z ?y))))
                 (forall (?z - thing) (when (in ?z ?p) (in ?z ?to)))
                 (increase (total-cost) 1)))

  (:action follow_on
    :parameters (?p - thing)
    :precondition (and (person ?p) (beside ?p) (not (escorting)))
    :effect (and (following ?p) (trailing) (increase (total-cost) 1)))

  (:action charge_at
    :parameters (?x - thing)
    :precondition (and (charges ?x) (near ?x))
    :effect (increase (total-cost) 1))

  (:action unlock_by_badge
    :parameters (?x - fitting ?key - thing)
    :precondition (and (key_of ?x ?key) (wears ?key) (openable ?x) (in_reach ?x) (not (open ?x)) (locked ?x))
    :effect (and (not (locked ?x)) (increase (total-cost) 1)))

  (:action lock_by_badge
    :parameters (?x - fitting ?key - thing)
    :precondition (and (key_of ?x ?key) (wears ?key) (openable ?x) (in_reach ?x) (not (open ?x)) (not (locked ?x)))
    :effect (and (locked ?x) (increase (total-cost) 1)))

  ; The rest change only where the robot stands, so the planner treats them all as travel.
  (:action push_open
    :parameters (?d - door ?r - room)
    :precondition (and (self_closing ?d) (door_of ?d ?r) (robot_in ?r) (not (locked ?d)))
    :effect (and (held_open ?d) (increase (total-cost) 1)))

  (:action go_through_sprung_door
    :parameters (?to ?from - room ?d - door)
    :precondition (and (robot_in ?from) (sprung_doorway ?d ?from ?to) (held_open ?d) (not (locked ?d)))
    :effect (and (not (robot_in ?from)) (robot_in ?to) (forall (?x - thing) (not (robot_at ?x)))
                 (increase (total-cost) (length ?from ?to))))

  (:action call_lift
    :parameters (?l - fitting ?r - room)
    :precondition (and (lift_stop ?l ?r) (robot_in ?r))
    :effect (and (lift_waiting ?l) (forall (?x - thing) (not (robot_at ?x))) (increase (total-cost) 1)))

  (:action ride_lift
    :parameters (?l - fitting ?to ?from - room)
    :precondition (and (robot_in ?from) (lift_link ?l ?from ?to) (lift_waiting ?l))
    :effect (and (not (robot_in ?from)) (robot_in ?to) (forall (?x - thing) (not (robot_at ?x)))
                 (increase (total-cost) (ride_length ?l ?from ?to))))
