"""The `signalbox` command, one module for each family of commands."""
