"""The commands that wire agents in."""

import typer

from signalbox.cli.init import init
from signalbox.cli.probe import probe
from signalbox.cli.signal import signal

app = typer.Typer()
for command in (init, signal, probe):
    app.command()(command)
