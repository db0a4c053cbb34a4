"""Whether a problem that an agent has just met is already in the registry."""

from signalbox.agent.lookup import problems
from signalbox.agent.lookup.items import SHARED
from signalbox.agent.relevance import describes
from signalbox.agent.words import stems
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.recall import KnownProblem
from signalbox.recall.refresh import refresh_patterns
from signalbox.recall.search import UNAPPROVED, query_vector, rank
from signalbox.store import items


def known_problems(home: Home, text: str, limit: int = 5) -> list[KnownProblem]:
    """The entries that match, best first, whatever their status. None, if it is new."""
    if not text.strip():
        raise InvalidInputError("Describe the problem in a few words.")
    refresh_patterns(home)
    vector, asked = query_vector(home, text), stems(text)
    with home.store.read() as db:
        scores = {
            item.item_id: score
            for item, score, relevant in rank(home, db, [SHARED], text, vector, limit)
            # Someone who asks about one word means it, which a one-word prompt seldom does.
            if relevant or (len(asked) == 1 and describes(asked, item.text, fewest=1))
        }
        reader = items.reader(db)
        closest = sorted(problems.by_uid(reader, list(scores)), key=lambda p: -scores[p.uid])
        found = [problems.with_findings(reader, problem) for problem in closest[:limit]]
    shown = KnownProblem.model_fields.keys() - {"score", "summary"}
    return [
        KnownProblem(
            **{name: getattr(problem, name) for name in shown},
            summary=problem.told or UNAPPROVED,
            score=round(scores[problem.uid], 4),
        )
        for problem in found
    ]
