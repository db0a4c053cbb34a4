"""Scores a scan against a key: `python -m benchmarks.mining_quality FOLDER KEY.json [--home H]`.

The key is {"problems": [{"kind", "class", "items"}], "ordinary": [...]}. Items are the ids of
calls and messages. `kind` is "failure" or "correction", and a `class` other than "fixable" marks a
problem as arguable. docs/mining.md gives the measure. To score a model, keep the home, answer its
`judge questions --kind transcripts`, and run this again.
"""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from signalbox import Signalbox

_REQUESTS_READ = 10


def score(
    raised: Sequence[set[str]], requests: Sequence[set[str]], key: dict[str, Any]
) -> Counter[str]:
    """`raised` and `requests` hold the ids of each entry's evidence, and of each request's."""
    truths = [(each, set(each["items"])) for each in key["problems"]]
    known = set(key["ordinary"]).union(*(items for _, items in truths))
    unfound = [pair for pair in truths if pair[0]["class"] == "fixable"]
    counts = Counter(each["kind"] for each, _ in unfound)
    for whole in sorted(raised, key=len, reverse=True):
        cited = whole & known
        about = [t for t in truths if len(cited & t[1]) >= max(2, 2 * len(cited) / 3)]
        if free := [truth for truth in about if truth in unfound]:
            best = max(free, key=lambda truth: len(cited & truth[1]) ** 2 / len(truth[1]))
            unfound.remove(best)
            counts.update(["right", f"{best[0]['kind']} raised"])
        elif not about or any(each["class"] == "fixable" for each, _ in about):
            counts["wrong"] += 1
    counts["correction listed"] = counts["correction raised"] + sum(
        any(len(said & items) >= max(2, len(said) / 2) for said in requests[:_REQUESTS_READ])
        for each, items in unfound
        if each["kind"] == "correction"
    )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Signalbox(args.home or scratch) as box:
        requests = [set(each.source_ids) for each in box.scan(args.folder).requests]
        live = (entry for entry in box.entries() if entry.observed and not entry.is_retired)
        raised = [{item.source_id for item in box.evidence(entry.entry_id)} for entry in live]
    counts = score(raised, requests, json.loads(args.key.read_bytes()))
    print(f"Failures raised: {counts['failure raised']} of {counts['failure']}")
    print(f"Corrections raised: {counts['correction raised']} of {counts['correction']}")
    print(f"Corrections raised or listed: {counts['correction listed']}")
    print(f"Entries that are right: {counts['right']} of {counts['right'] + counts['wrong']}")


if __name__ == "__main__":
    main()
