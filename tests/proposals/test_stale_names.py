"""A line that names a file or a script which is not there is corrected in place, offline."""

import pytest

from signalbox.model.time import now
from tests.proposals.test_finding_drafts import SCRIPTS, drafts_after, repository
from tests.support.signals import at
from tests.support.transcripts import CLEAN, STUMBLES, ran

STALE = "# Shop\n\n- Read `lint.yml` before you write code.\n"
CORRECTED = STALE.replace("lint.yml", "lint.yaml")
LINTS = "# Shop\n\n```sh\nnpm run lint  # before each commit\nnpm run lint:css\n```\n"


def looks_for(wrong, right):
    return [
        ran(f"/app/{wrong}", "File does not exist.", True, "Read"),
        ran(f"/app/{right}", tool="Read"),
    ]


MISLED = [looks_for("lint.yml", "lint.yaml")] * 3


def merged(box, git, draft):
    branch = box.json("proposals", "approve", draft["proposal_id"], "--yes")["ref"]
    git("merge", "--ff-only", branch)
    return (box.path / "AGENTS.md").read_bytes().decode()


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (STALE, "lint.yml", "lint.yaml"),
        (STALE.replace("\n", "\r\n"), "lint.yml", "lint.yaml"),
        (f"{STALE}\nSee lint.yml too.\n", "lint.yml", "lint.yaml"),
        ("# Shop\n\nThe routes are in src/routes.ts.\n", "src/routes.ts", "src/web/routes.ts"),
        (
            "# Shop\n\nBefore you write any code for the shop or for its tests, you should read\n"
            "`lint.yml` and follow it.\n",
            "lint.yml",
            "lint.yaml",
        ),
    ],
)
def test_a_path_is_corrected_and_nothing_else_changes(box, text, wrong, right):
    git = repository(box, {"AGENTS.md": text, right: ""})
    [draft] = drafts_after(box, *[looks_for(wrong, right)] * 3)
    assert (draft["written_by"], draft["contradicted"]) == (None, [])
    assert merged(box, git, draft) == text.replace(wrong, right)


@pytest.mark.parametrize(
    ("files", "wrong", "right"),
    [
        ({"AGENTS.md": STALE, ".gitignore": "lint.yml\n"}, "lint.yml", "lint.yaml"),
        ({"AGENTS.md": "# Shop\n\nCopy `lint.yaml` to `lint.yml`.\n"}, "lint.yml", "lint.yaml"),
        ({"AGENTS.md": f"{STALE}- Never commit `lint.yml`.\n"}, "lint.yml", "lint.yaml"),
        ({"AGENTS.md": "# Shop\n\nPut keys in `conf/.env`.\n"}, "conf/.env", "conf/.env.example"),
        ({"AGENTS.md": "# Shop\n\nRead `src/logging.go`.\n"}, "src/logging.go", "src/logger.go"),
        (
            {"AGENTS.md": f"<!-- Generated from a.md. DO NOT EDIT. -->\n{STALE}"},
            "lint.yml",
            "lint.yaml",
        ),
    ],
)
def test_a_line_that_may_mean_what_it_says_is_left_to_a_person(box, files, wrong, right):
    repository(box, files | {right: ""})
    [question] = drafts_after(box, *[looks_for(wrong, right)] * 3)
    assert question["diff"] == ""


def test_a_script_that_was_renamed_after_the_line_was_written_is_corrected(box):
    git = repository(box, {"AGENTS.md": LINTS, "package.json": '{"scripts": {"lint": "tsc"}}'})
    git.commit(SCRIPTS, at=at(-2))
    [draft] = drafts_after(box, *[STUMBLES] * 3)
    assert merged(box, git, draft) == LINTS.replace("run lint ", "run check ")


def test_a_script_that_never_was_there_is_a_question_that_names_the_line(box):
    repository(box, {"AGENTS.md": LINTS})
    [question] = drafts_after(box, *[STUMBLES] * 3)
    assert question["diff"] == ""
    printed = box.cli("scan", box.path / "projects").stdout
    assert "a question, since line 4 of AGENTS.md says otherwise" in printed


def test_a_rare_slip_is_still_corrected_since_that_adds_no_line(box):
    repository(box, {"AGENTS.md": STALE, "lint.yaml": ""})
    [draft] = drafts_after(box, *MISLED, *[CLEAN] * 80)
    assert "+- Read `lint.yaml`" in draft["diff"]


def test_a_correction_outlasts_a_rescan_and_takes_a_reviewers_words(box):
    git = repository(box, {"AGENTS.md": STALE, "lint.yaml": ""})
    drafts_after(box, *MISLED)
    [draft] = drafts_after(box, MISLED[0], day=2)
    assert (draft["runs"], "language model" in draft["body"]) == (4, False)
    line = box.write("line.md", "- Skim `lint.yaml` first.\n")
    box.json("proposals", "edit", draft["proposal_id"], "--guidance", line)
    git.commit({"AGENTS.md": f"{STALE}- Be brief.\n"}, at=at(3))
    [draft] = drafts_after(box, MISLED[0], day=4)
    assert merged(box, git, draft) == "# Shop\n\n- Skim `lint.yaml` first.\n- Be brief.\n"


def test_when_the_team_corrects_it_first_that_is_the_fix(box):
    git = repository(box, {"AGENTS.md": STALE, "lint.yaml": ""})
    assert len(drafts_after(box, *MISLED)) == 1
    git.commit({"AGENTS.md": CORRECTED}, at=at(2))
    assert drafts_after(box, CLEAN, day=3) == []
    assert box.entry().resolution.commit == git("rev-parse", "HEAD")


BESIDE = "# Shop\n\n## Lint\n\n- Read `lint.yml` before you write code.\n"


def correction_and_neighbour(box):
    drafts = drafts_after(box, *MISLED, *[STUMBLES] * 3)
    correction, neighbour = sorted(drafts, key=lambda draft: "lint.yaml" not in draft["guidance"])
    both = f"{BESIDE.replace('lint.yml', 'lint.yaml')}- {neighbour['guidance']}"
    return [correction["proposal_id"], neighbour["proposal_id"]], both


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("how", ["together", "merged", "squashed"])
def test_a_correction_and_a_line_beside_it_both_merge_in_either_order(box, how, step):
    git = repository(box, {"AGENTS.md": BESIDE, "lint.yaml": ""})
    names, both = correction_and_neighbour(box)
    first, second = names[::step]
    approvals = [(first, "--with", second)] if how == "together" else [(first,), (second,)]
    branches = [box.json("proposals", "approve", *each, "--yes")["ref"] for each in approvals]
    for branch in branches:
        if how == "squashed":
            git.squash(branch, now())
            box.json("run")
        else:
            git("merge", "--no-edit", branch)
    assert (box.path / "AGENTS.md").read_text() == both
