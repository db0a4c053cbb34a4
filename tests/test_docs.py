"""The docs are true: their commands run, their settings load and their links lead somewhere.

`python -m tests.test_docs` rewrites docs/commands.md from the commands' own help.
"""

import re
import shlex
from pathlib import Path

import polars
import pytest
import typer

from signalbox.cli.app import app
from signalbox.settings import Settings, load_settings
from signalbox.settings.load import setting_names
from tests.support.box import Box
from tests.support.transcripts import exchange, jsonl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
ROOT_COMMAND = typer.main.get_command(app)
# These serve until stopped or need a database server. Their own tests run them.
NOT_RUN_HERE = {"demo", "serve", "mcp", "move-store"}
INTRODUCTION = """\
# Commands

`signalbox COMMAND --help` explains each flag. Every command takes `--home FOLDER`, and with
`--json` its standard output is one JSON value and nothing else. Times are ISO 8601, in UTC unless
they say otherwise.

| Exit code | Means |
|---|---|
| 0 | Done |
| 1 | Failed or refused; the cause is on standard error |
| 2 | Wrong usage |
| 3 | Done, but input was rejected or unread, a tool is stale or a registry file is unsettled |

A bad file that has not changed stays listed in reports, and makes only `ingest` exit 3 again.

| Command | Does | Flags |
|---|---|---|
"""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands_in(page):
    text = "".join(blocks(page, "sh") + blocks(page, "console")).replace("\\\n", "")
    lines = [line.removeprefix("$ ") for line in text.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("signalbox ")]


def flags_of(command):
    return [
        flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag[:2] == "--"
    ]


def reference_rows(command, words=()):
    for name, inner in getattr(command, "commands", {}).items():
        yield from reference_rows(inner, (*words, name))
    if not hasattr(command, "commands"):
        names = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
        flags = " ".join(f"`{flag}`" for flag in flags_of(command) if flag != "--json")
        summary = " ".join(command.help.split("\n\n")[0].split())
        yield f"| `{' '.join([*words, *names])}` | {summary} | {flags} |\n"


def reference():
    return INTRODUCTION + "".join(reference_rows(ROOT_COMMAND))


def test_the_reference_lists_every_command_and_flag():
    assert (ROOT / "docs/commands.md").read_text() == reference(), __doc__


@pytest.mark.slow
def test_every_command_in_a_shell_block_runs(tmp_path, monkeypatch):
    Box(tmp_path / "elsewhere").cli("demo", "--build-only", tmp_path / "demo")
    box = Box(tmp_path / "demo")
    monkeypatch.chdir(box.path)
    monkeypatch.setenv("HOME", str(box.path))
    box.write("answers.json", [])
    log = {"timestamp": ["2026-04-01"], "skill_name": ["deploy"]}
    polars.DataFrame(log).write_excel(box.path / "runs.xlsx")
    box.write(".claude/projects/my-project/session.jsonl", jsonl(exchange("Why?", "Because.")))
    pages = [page for page in PAGES if page.name != "walkthrough.md"]  # It has its own test.
    commands = [(page.name, words) for page in pages for words in commands_in(page)]
    assert len(commands) > 20
    for name, words in commands:
        extra = ["--help"] if words[0] in NOT_RUN_HERE else ["--yes"] if words == ["init"] else []
        done = box.cli(*words, *extra)
        assert done.exit_code in (0, 3), f"{name}: signalbox {shlex.join(words)}\n{done.stderr}"


@each_page
def test_every_command_and_flag_that_is_mentioned_exists(page):
    for mention in re.findall(
        r"(?:`|^ +|^\$ )signalbox ([^`#\n]+)", page.read_text(), re.MULTILINE
    ):
        command, words = ROOT_COMMAND, mention.split()
        while hasattr(command, "commands") and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            assert words[0] in command.commands, mention
            command = command.commands[words.pop(0)]
        allowed = {*flags_of(command), "--help", "--home"}
        assert set(re.findall(r"(?<![\w\"-])--[a-z-]+", " ".join(words))) <= allowed, mention


@each_page
def test_every_link_leads_to_a_file(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_example_of_settings_loads(tmp_path):
    examples = [block for page in PAGES for block in blocks(page, "toml")]
    assert len(examples) > 5
    for example in examples:
        (tmp_path / "signalbox.toml").write_text(example)
        assert isinstance(load_settings(tmp_path), Settings)


def test_every_setting_is_documented():
    def words(page):
        return set(
            re.findall(r"[a-z0-9]+(?:_[a-z0-9]+)*", page.read_text().lower().replace("__", " "))
        )

    pages = list(map(words, PAGES))
    whole = [(name, set(re.findall(r"[a-z0-9_]+", name))) for name in setting_names()]
    assert [name for name, parts in whole if not any(parts <= page for page in pages)] == []


def test_the_python_example_runs():
    [example] = blocks(ROOT / "docs/api.md", "python")
    exec(example, {})
    assert list(Path("my-home/registry").glob("pat-*.yaml"))


if __name__ == "__main__":
    (ROOT / "docs/commands.md").write_text(reference())
