"""Every rule's examples, through the whole classifier, and a project's own rules."""

import pytest

from signalbox.mining.causes import causes_of
from signalbox.mining.failures import FailedCall
from signalbox.mining.rules import LIBRARY_FOLDER, check_patterns, compiled, rules_of
from signalbox.model.observation import CauseKind
from signalbox.transcripts.events import Call, CallStatus, ToolKind
from tests.support.transcripts import ran, write_sessions

RULES = rules_of()
KINDS = {"Bash": ToolKind.SHELL, "Read": ToolKind.READ, "Grep": ToolKind.READ}
OWN_RULE = """
rules:
  - id: stale-fixtures
    match: 'fixture (?P<name>\\w+) is stale'
    says: The test fixtures are stale
    remedy: Run `make fixtures` before the tests.
"""


def failure(example):
    call = Call("c", "c", None, example.tool, KINDS.get(example.tool, ToolKind.OTHER), example.run)
    call.folder = "/app"
    call.finish(CallStatus.FAILED, example.output, None)
    return FailedCall.of(call, "/app")


def verdict(rule, example):
    """What the classifier calls it, if this rule is what decides."""
    causes = causes_of(failure(example), RULES)
    if rule.kind is CauseKind.ORDINARY:
        is_matched = any(rule.matches(failure(example), example.output.lower()))
        return ["ordinary"] if is_matched and causes[0].kind is CauseKind.ORDINARY else []
    return [cause.wording for cause in causes if cause.rule == rule.id]


@pytest.mark.parametrize("rule", RULES.rules, ids=lambda rule: rule.id)
def test_a_rule_names_its_examples_and_not_its_counterexamples(rule):
    check_patterns(rule)
    assert rule.examples
    assert rule.counterexamples
    for example in rule.examples:
        [wording] = verdict(rule, example)
        assert wording == (example.says or wording)
    assert [verdict(rule, example) for example in rule.counterexamples] == [[]] * len(
        rule.counterexamples
    )
    outputs = [failure(example).output for example in rule.examples]
    assert [p for p in rule.match if not any(map(compiled(p).search, outputs))] == []


def test_ids_are_unique_and_each_ecosystem_has_a_file():
    assert len({rule.id for rule in RULES.rules}) == len(RULES.rules)
    assert len(list(LIBRARY_FOLDER.glob("*.yaml"))) >= 11


def stale(box):
    errors = [f"Error: fixture {name} is stale" for name in ("orders", "users", "carts")]
    return write_sessions(box, *([ran("make test", error, failed=True)] for error in errors))


def test_a_project_adds_a_rule_in_one_entry_and_its_transcripts_are_read_again(box):
    box.write("AGENTS.md", "# Shop\n")
    folder = stale(box)
    assert box.json("scan", folder)["patterns"] == []
    box.write("signalbox.rules.yaml", OWN_RULE)
    [pattern] = box.json("scan", folder)["patterns"]
    assert (pattern["summary"], pattern["count"]) == ("The test fixtures are stale", 3)
    assert "make fixtures" in box.json("proposals", "list")[0]["diff"]


def test_a_new_rule_keeps_the_entry_that_its_problem_already_has(box):
    folder = write_sessions(box, *[[ran("make test", "Error: fixture orders is stale", True)]] * 3)
    [before] = box.json("scan", folder)["patterns"]
    box.write("signalbox.rules.yaml", OWN_RULE)
    [after] = box.json("scan", stale(box))["patterns"]
    assert (after["entry_id"], after["count"], after["hits"]) == (before["entry_id"], 6, 6)


def test_a_project_ignores_a_problem(box):
    box.write("signalbox.rules.yaml", OWN_RULE + "ignore: [fixtures are stale]")
    assert box.json("scan", stale(box))["patterns"] == []
    assert box.entries() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rules: [", "not valid YAML"),
        ("rules: [{id: a, match: '(', says: b}]", "not a regular expression"),
        ("rules: [{id: a, match: 'x*', says: b}]", "matches every output"),
        ("rules: [{id: a, match: x, says: '{what}'}]", "no pattern captures `{what}`"),
        ("rules: [{id: a, match: x}]", "`says` is missing"),
        ("rule: []", "rule"),
        ("ignore: [café]".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_broken_file_of_rules_is_named_with_its_cause(box, text, cause):
    box.write("signalbox.rules.yaml", text)
    said = " ".join(box.cli("scan", stale(box)).stderr.split())
    assert "signalbox.rules.yaml" in said
    assert cause in said
