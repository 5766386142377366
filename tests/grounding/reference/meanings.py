import wayword
from wayword.logic.formulas import named_objects
from wayword.logic.text import read


def meant(text, world, status="plan"):
    """The objects in the goal, less the speaker. With "confirm", in the goal that is proposed."""
    result = wayword.plan(text, world)
    if status == "confirm":
        assert result.proposed, (result.status, result.message)
        result = result.proposed
    assert result.status == "plan", result.message
    return set(named_objects(read(result.goal))) - {"me"}
