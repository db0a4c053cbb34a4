"""A model behind an HTTP API."""

import json
import os
import time
from dataclasses import dataclass
from typing import NamedTuple

import httpx

from signalbox.llm.contract import LanguageModelError, UnusableReplyError, excerpt
from signalbox.llm.providers import PROVIDERS, ChatCompletions, Messages
from signalbox.model.time import format_duration
from signalbox.settings.judge import Judge

_PAUSES = (1.0, 4.0)
_LONGEST_PAUSE = 30.0
_MAX_REPLY_BYTES = 4 * 1024 * 1024


class _Response(NamedTuple):
    status: int
    retry_after: str
    text: str

    @property
    def may_pass(self) -> bool:
        return self.status in (408, 409, 429) or self.status >= 500


@dataclass(frozen=True)
class ApiModel:
    name: str
    settings: Judge

    def complete(self, prompt: str) -> str:
        key = self._key()
        response = self._post(prompt, key)
        for usual in _PAUSES:
            pause = float(response.retry_after) if response.retry_after.isdecimal() else usual
            if not response.may_pass or pause > _LONGEST_PAUSE:
                break
            time.sleep(pause)
            response = self._post(prompt, key)
        if response.status != 200:
            said = excerpt(response.text.replace(key, "[secret]") if key else response.text)
            raise LanguageModelError(f"{self.name} answered HTTP {response.status}: {said}")
        return self._read(response.text)

    @property
    def _provider(self) -> ChatCompletions | Messages:
        return PROVIDERS[self.name.partition(":")[0]]

    def _key(self) -> str | None:
        variable = self._provider.key_variable
        if self.settings.api_key:
            key = self.settings.api_key.get_secret_value().strip()
        elif self.settings.url or not variable:
            return None  # A provider's own key goes to that provider alone.
        elif not (key := os.environ.get(variable, "").strip()):
            raise LanguageModelError(f"{self.name} needs a key: set {variable}.")
        if not (key.isascii() and key.isprintable()):
            raise LanguageModelError(f"The key for {self.name} holds a character that no key has.")
        return key

    def _post(self, prompt: str, key: str | None) -> _Response:
        provider, seconds = self._provider, self.settings.timeout.total_seconds()
        url = httpx.URL(str(self.settings.url or provider.url))
        deadline = time.monotonic() + seconds
        try:
            with httpx.stream(
                "POST",
                url.copy_with(path=provider.endpoint(url.path)),
                headers=provider.headers(key),
                json=provider.body(self.name.partition(":")[2], prompt),
                timeout=seconds,
            ) as response:
                body = self._receive(response, deadline)
        except httpx.TimeoutException:
            limit = format_duration(self.settings.timeout)
            raise LanguageModelError(f"{self.name} gave no answer within {limit}.") from None
        except httpx.HTTPError as error:
            cause = excerpt(str(error))
            raise LanguageModelError(
                f"{self.name} at {url.host} is out of reach: {cause}"
            ) from None
        return _Response(response.status_code, response.headers.get("retry-after", ""), body)

    def _receive(self, response: httpx.Response, deadline: float) -> str:
        """httpx times each read, so by itself it would wait for ever on a trickle."""
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply did not end")
            if len(body) > _MAX_REPLY_BYTES:
                raise UnusableReplyError(f"{self.name} sent a reply far too long to be an answer.")
        return body.decode(errors="replace")

    def _read(self, body: str) -> str:
        try:
            reply = self._provider.reply(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise LanguageModelError(
                f"{self.name} did not answer in its API's format; check `judge.url`. "
                f"It sent: {excerpt(body)}"
            ) from None
        if reply.is_cut_short:
            raise UnusableReplyError(f"{self.name} ran out of tokens before it finished.")
        if not reply.text.strip():
            raise UnusableReplyError(f"{self.name} gave an empty reply.")
        return reply.text
