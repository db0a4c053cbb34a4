"""A model behind an HTTP API."""

import os
import time
from importlib import import_module
from types import ModuleType
from urllib.parse import urlsplit

from pydantic import BaseModel

from signalbox.llm.contract import LanguageModelError, ModelReply, RejectedPromptError, excerpt
from signalbox.llm.providers import PROVIDERS, ModelRequest, is_same_api
from signalbox.model.time import format_duration
from signalbox.settings.judge import Judge

INSTALL_SDKS = "pip install 'agent-signalbox[models]'"
# The SDKs' own retries would pay again for a slow reply, and obey a `Retry-After` of days.
_PAUSES = (1.0, 4.0)
_LONGEST_PAUSE = 30.0
_REJECTIONS = (400, 413, 422)
_PASSING = (408, 409, 429)


class _PassingError(LanguageModelError):
    """A failure that another try may not meet."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.pause = float(retry_after) if retry_after.isdecimal() else None


class ApiModel:
    def __init__(self, name: str, settings: Judge) -> None:
        provider, _, self._model = name.partition(":")
        self.name, self._settings, self._provider = name, settings, PROVIDERS[provider]
        self._takes_schemas: bool | None = None

    def ask(self, prompt: str, shape: type[BaseModel]) -> ModelReply:
        url, takes_environment = self._destination()
        request = ModelRequest(
            url=url,
            takes_environment=takes_environment,
            key=self._key(),
            model=self._model,
            prompt=prompt,
            shape=None if self._takes_schemas is False else shape,
            seconds=self._settings.timeout.total_seconds(),
        )
        try:
            reply = self._persist(request)
        except RejectedPromptError:
            if not request.shape:
                raise
            # Not every server or model has structured output, and each says so in its own words.
            reply = self._persist(request._replace(shape=None))
            self._takes_schemas = self._takes_schemas or False
        else:
            self._takes_schemas = request.shape is not None
        return reply

    def _persist(self, request: ModelRequest) -> ModelReply:
        for usual in _PAUSES:
            try:
                return self._send(request)
            except _PassingError as error:
                pause = usual if error.pause is None else error.pause
                if pause > _LONGEST_PAUSE:
                    raise
                time.sleep(pause)
        return self._send(request)

    def _send(self, request: ModelRequest) -> ModelReply:
        sdk, deadline = self._sdk(), time.monotonic() + request.seconds
        try:
            return self._provider.send(request)
        except sdk.APIStatusError as error:
            status, said = error.status_code, error.response.text
            said = excerpt(said.replace(request.key, "[secret]") if request.key else said)
            message = f"{self.name} answered HTTP {status}: {said}"
            if status in _PASSING or status >= 500:
                raise _PassingError(
                    message, error.response.headers.get("retry-after", "")
                ) from None
            kind = RejectedPromptError if status in _REJECTIONS else LanguageModelError
            raise kind(message) from None
        except sdk.APIConnectionError as error:
            if isinstance(error, sdk.APITimeoutError) or time.monotonic() >= deadline:
                limit = format_duration(self._settings.timeout)
                raise LanguageModelError(f"{self.name} gave no answer within {limit}.") from None
            host, cause = urlsplit(request.url).hostname, excerpt(str(error.__cause__ or error))
            raise _PassingError(f"{self.name} at {host} is out of reach: {cause}") from None
        except (sdk.APIError, ValueError, LookupError, TypeError, AttributeError) as error:
            # The SDKs hand over whatever came with status 200, such as a proxy's sign-in page.
            raise LanguageModelError(
                f"{self.name} did not answer in its API's format; check `judge.url`."
            ) from error

    def _sdk(self) -> ModuleType:
        try:
            return import_module(self._provider.sdk)
        except ImportError:
            raise LanguageModelError(
                f"{self.name} needs the `{self._provider.sdk}` package: {INSTALL_SDKS}"
            ) from None

    def _destination(self) -> tuple[str, bool]:
        """Return the URL to ask, and whether the provider's variables are meant for that server.

        With a base URL among them, their key and headers are a gateway's, and go only there.
        """
        provider, settings = self._provider, self._settings
        if not provider.url_variable:
            return str(settings.url or provider.url), False
        meant_for = os.environ.get(provider.url_variable, "").strip() or provider.url
        url = str(settings.url or (provider.url if settings.api_key else meant_for))
        return url, is_same_api(url, meant_for)

    def _key(self) -> str | None:
        variable = self._provider.key_variable
        if self._settings.api_key:
            key = self._settings.api_key.get_secret_value().strip()
        elif self._settings.url or not variable:
            return None  # A provider's own key goes to that provider alone.
        elif not (key := os.environ.get(variable, "").strip()):
            raise LanguageModelError(f"{self.name} needs a key: set {variable}.")
        if not (key.isascii() and key.isprintable()):
            raise LanguageModelError(f"The key for {self.name} holds a character that no key has.")
        return key
