"""Parses a shell command into its simple commands, and sees through wrappers such as `timeout`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

PACKAGE = re.compile(r" (?:--filter|-F|--workspace|-w|--prefix|--cwd|--dir|-C)[ =]([^\s-]\S*)")
"""The option that has a script run in another package."""

_LONGEST_COMMAND = 8_000
_DEEPEST_NESTING = 200
_FLAG = re.compile(r"--?[a-zA-Z]")
_SETTING = re.compile(r"\w+=")
_SUBCOMMAND = re.compile(r"(?=.{1,24}$)(?:[a-z]+(?:[:_-][a-z]+)*|[a-z]+\d[a-z]+)")
_SCRIPT = re.compile(r"\.(?:[cm]?[jt]s|py|sh|rb|ps1)$")

# Each wrapper, with the options that take a value. What follows its options is the real command.
_WRAPPERS = {
    "timeout": "-k -s --signal --kill-after",
    "gtimeout": "-k -s",
    "env": "-u -C",
    "sudo": "-u -g",
    "nice": "-n",
    "time": "",
    "nohup": "",
    "exec": "",
    "command": "",
    "stdbuf": "",
    "cross-env": "",
    "dotenv": "-e -f",
    "npx": "-p --package",
    "bunx": "",
    "uvx": "--from --with --python",
    "npm exec": "-w --workspace",
    "pnpm exec": "",
    "pnpm dlx": "",
    "yarn dlx": "",
    "bun x": "",
    "uv run": "--with --python -p --project --directory --package --group --extra",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "conda run": "-n --name",
    "bundle exec": "",
    "python -m": "",
    "python3 -m": "",
    "mise exec": "",
    "nix develop": "",
}
_WRAPPING_PROGRAMS = {wrapper.split()[0] for wrapper in _WRAPPERS}
# These run a script that is given as one argument, after an option such as `-c` or `-lc`.
_SHELLS = frozenset("bash sh zsh dash powershell pwsh cmd".split())
_RUNS_A_SCRIPT = re.compile(r"(?i)-[a-z]{0,3}c|-command|/c")
# These set the scene or dress up the output. They are never what a command is for.
_SCENERY = frozenset("cd pushd popd echo printf set source . pwd true false sleep : exit".split())
# Their next word is no subcommand, but a pattern, a path or a script.
_WITHOUT_SUBCOMMANDS = frozenset(
    """
    ls cat grep rg find sed awk jq head tail wc rm cp mv mkdir which curl tr sort cut ps zsh perl
    chmod tar test diff pytest touch ln rmdir kill pkill
    """.split()
)
# What follows one of these is somebody's login, host or database.
_TAKES_A_NAME = re.compile(
    r"(?:.*[:._-])?(?:log-?[io]n|sign-?in|passwd|password|connect|ssh|user(?:add|del|mod)?)"
    r"(?:\.\w+)?|(?:add|create|drop)(?:user|db)|su|scp|sftp|ping|telnet|nc|dig|nslookup|id"
    r"|psql|mysql|mongosh"
)
_RUNNERS = frozenset("node python python3 ruby bash sh bun deno tsx npm pnpm yarn uv".split())
_TAKES_A_VALUE = frozenset(
    "-C -c --filter -F --prefix --cwd --dir -w --workspace -R --repo --git-dir --work-tree".split()
)
# Commands inside these are arguments or text, and not steps of the command.
_NOT_STEPS = frozenset(
    "comment heredoc_body file_redirect variable_assignment declaration_command word string".split()
)


class Step(NamedTuple):
    """One simple command."""

    text: str
    """As it was written, with its wrappers and settings, and without redirections."""
    words: tuple[str, ...]
    """The same without settings and quotes."""
    arguments: tuple[str, ...]
    """The program that does the work, and all after it."""
    program: str
    form: str
    """The program and its subcommands, such as `gh pr diff`."""
    is_piped_into: bool
    sets_exit_code: bool
    """Whether the whole command fails when this does. A pipe or a `;` after it hides that."""

    @property
    def flags(self) -> set[str]:
        return {word.partition("=")[0] for word in self.arguments if _FLAG.match(word)}

    @property
    def tool(self) -> str:
        """What takes its options: the program, or the script that a runner such as `node` runs."""
        return self.form if self.program in _RUNNERS else self.program


@lru_cache(maxsize=4096)
def steps_of(command: str) -> tuple[Step, ...]:
    """Return every simple command in order. What cannot be parsed is skipped."""
    tree = Parser(_bash()).parse(command[:_LONGEST_COMMAND].encode(errors="replace"))
    return tuple(_steps_under(tree.root_node, False, True, 0))


def main_steps(command: str) -> list[Step]:
    """Return the steps that the command is for, without `cd`, `echo` and what filters output."""
    return [s for s in steps_of(command) if not s.is_piped_into and s.program not in _SCENERY]


def step_naming(command: str, *names: str) -> Step | None:
    """Return the first step that has one of these words, or else the only main step."""
    steps, main = steps_of(command), main_steps(command)
    for name in filter(None, names):
        for step in (*main, *steps):
            if name == step.program or any(name in (w, w.partition("=")[0]) for w in step.words):
                return step
    return main[0] if len({step.form for step in main}) == 1 else None


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def _steps_under(node: Node, is_piped_into: bool, sets_code: bool, depth: int) -> Iterator[Step]:
    kind = node.type
    if kind == "command":
        yield from _steps_of_simple(node, is_piped_into, sets_code)
        return
    if kind in _NOT_STEPS or depth > _DEEPEST_NESTING:
        return
    children = node.named_children
    is_chain = kind == "redirected_statement" or (kind == "list" and node.children[1].type == "&&")
    for place, child in enumerate(children, 1):
        # After a here-document, the parser puts the rest of the line inside the redirection.
        follows_pipe = kind == "pipeline" and (place > 1 or node.children[0].type == "|")
        is_last = place == len(children) and kind != "list"
        yield from _steps_under(
            child, is_piped_into or follows_pipe, sets_code and (is_chain or is_last), depth + 1
        )


def _steps_of_simple(node: Node, is_piped_into: bool, sets_code: bool) -> Iterator[Step]:
    parts = (part for part in node.named_children if not part.type.endswith("redirect"))
    written = [(part.text or b"").decode(errors="replace") for part in parts]
    start = next((n for n, word in enumerate(written) if not _SETTING.match(word)), len(written))
    words = tuple(word[1:-1] if _is_quoted(word) else word for word in written[start:])
    if not (arguments := _unwrapped(words)):
        return
    if script := _script_given_to_a_shell(arguments):
        for step in steps_of(script):
            yield step._replace(
                is_piped_into=is_piped_into or step.is_piped_into,
                sets_exit_code=sets_code and step.sets_exit_code,
            )
    elif program := _program(arguments[0]):
        form = _form(program, arguments[1:])
        yield Step(" ".join(written), words, arguments, program, form, is_piped_into, sets_code)


def _is_quoted(word: str) -> bool:
    return len(word) > 1 and word[0] in "\"'" and word[-1] == word[0]


def _program(word: str) -> str:
    return word.rpartition("/")[2].rpartition("\\")[2].removesuffix(".exe")


def _unwrapped(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and (program := _program(words[0])) in _WRAPPING_PROGRAMS:
        wrapper = program if program in _WRAPPERS else f"{program} {words[1]}"
        if wrapper not in _WRAPPERS or words[:2] == ("command", "-v"):
            break
        rest, takes_a_value = words[len(wrapper.split()) :], _WRAPPERS[wrapper].split()
        if wrapper in ("mise exec", "nix develop"):  # Their own arguments end at a separator.
            rest = next((rest[n:] for n, word in enumerate(rest) if word in ("--", "-c")), ())
        while rest and (rest[0][:1] == "-" or rest[0][:1].isdigit() or _SETTING.match(rest[0])):
            rest = rest[2 if rest[0] in takes_a_value else 1 :]
        if not rest:
            break
        words = rest
    return words


def _script_given_to_a_shell(arguments: tuple[str, ...]) -> str | None:
    if _program(arguments[0]) not in _SHELLS:
        return None
    places = (n for n, word in enumerate(arguments[1:], 2) if _RUNS_A_SCRIPT.fullmatch(word))
    return " ".join(arguments[next(places, len(arguments)) :])


def _form(program: str, arguments: tuple[str, ...]) -> str:
    words, rest = [program], iter(arguments)
    # What follows git's subcommand is a branch or a remote.
    most = 1 if program in _WITHOUT_SUBCOMMANDS else 2 if program == "git" else 3
    for word in rest:
        if len(words) >= most or _TAKES_A_NAME.fullmatch(words[-1]):
            break
        if word in _TAKES_A_VALUE:
            next(rest, None)
        elif len(words) == 1 and program in _RUNNERS and _SCRIPT.search(word):
            words.append(word.rpartition("/")[2])
        elif _SUBCOMMAND.fullmatch(word):
            words.append(word)
        elif word != "--no-pager":
            break
    return " ".join(words)
