"""Links a word that nothing knows to the world's nouns or the lexicon's verbs, by the listener's embeddings."""

from __future__ import annotations

import numpy as np

from wayword.grounding.listening.listener import Listener
from wayword.worlds.lexicon.spelling import name_parts, plural, singulars
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_LEAST_LIKENESS = 0.28  # as a cosine
_MOST_LINKS = 3
_MOST_NOUNS = 5000


def links(word: str, world: World, listener: Listener) -> list[str]:
    """The known words that are nearest in meaning, nearest first. Any of them is only a guess."""
    key = ("meanings", world.lexicon_source, world.verbs)
    if key not in world.shared:
        lexicon = lexicon_of(world)
        labels = dict.fromkeys(map(lexicon.things.label, world.entities or world.objects))
        nouns = [" ".join(part for part in name_parts(label) if part.isalpha()) for label in list(labels)[:_MOST_NOUNS]]
        known = [each for each in dict.fromkeys([*nouns, *lexicon.verbs.phrases.values()]) if each.strip()]
        world.shared[key] = known, set(nouns), listener.meanings(known or [word])
    known, nouns, vectors = world.shared[key]
    likeness = (vectors @ listener.meanings([word, *singulars(word)[:1]]).T).max(1)[: len(known)]
    nearest = [known[place] for place in np.argsort(-likeness)[:_MOST_LINKS] if likeness[place] >= _LEAST_LIKENESS]
    return [plural(each) if each in nouns and singulars(word) and not singulars(each) else each for each in nearest]
