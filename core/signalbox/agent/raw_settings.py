"""A few settings, read without the time that validating them all takes.

The hook and `signalbox signal` run inside an agent's turn. Everything else uses `settings`.
"""

import os

from signalbox.paths import SETTINGS_FILE


class RawSettings:
    def __init__(self, home: str) -> None:
        self._file: object = {}
        if os.path.isfile(path := os.path.join(home, SETTINGS_FILE)):
            import tomllib

            from signalbox.textfiles import decode_text

            with open(path, "rb") as file:
                data = file.read()
            # ASCII spares an agent's turn the time that the decoding library takes to load.
            self._file = tomllib.loads(data.decode() if data.isascii() else decode_text(data))

    def get(self, *names: str) -> str | None:
        value = self._value(names)
        return None if value is None else str(value)

    def get_list(self, *names: str) -> tuple[str, ...]:
        value = self._value(names)
        if isinstance(value, str) and value.startswith("["):  # A variable holds a list as JSON.
            import json

            value = json.loads(value)
        return tuple(map(str, value if isinstance(value, list) else filter(None, [value])))

    def _value(self, names: tuple[str, ...]) -> object:
        value = self._file
        for name in names:
            value = value.get(name) if isinstance(value, dict) else None
        return os.environ.get("SIGNALBOX_" + "__".join(names).upper()) or value
