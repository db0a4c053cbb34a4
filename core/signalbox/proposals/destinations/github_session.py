"""Signing in to GitHub, and turning its failures into causes that a person can act on."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from github import Auth, BadAttributeException, Github, GithubException, GithubIntegration
from github.Repository import Repository
from jwt import PyJWTError

from signalbox.errors import RepositoryError
from signalbox.model.time import format_time, now
from signalbox.settings.proposals import GitHub

_SECONDS = 20
_SHORTEST_WAIT = timedelta(minutes=1)
_ADVICE = {
    401: "The token or the App's key is wrong, expired or revoked. Replace it.",
    403: "The token or App needs write access to contents, issues and pull requests.",
    404: "Check the repository's name, and that the token or App can see it.",
}


class GitHubSession:
    """One round of work. After an outage it asks no more, so a round waits for one time-out."""

    def __init__(
        self,
        settings: GitHub,
        home: Path,
        resume_at: datetime | None,
        on_rate_limit: Callable[[datetime], None],
    ) -> None:
        self._settings = settings
        self._home = home
        self._on_rate_limit = on_rate_limit
        self._outage = _rate_limited(resume_at) if resume_at and resume_at > now() else None
        self._repositories: dict[str, Repository] = {}

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        """The repository, for calls whose failures become a `RepositoryError`."""
        if self._outage:
            raise RepositoryError(self._outage)
        try:
            if name not in self._repositories:
                client = Github(auth=self._auth(name), lazy=True, **self._options())
                # After a rename GitHub redirects a read, which PyGithub follows, and a write,
                # which it takes for a success. So the present name is read first.
                found = client.get_repo(name)
                found.complete()
                self._repositories[name] = found
            yield self._repositories[name]
        except GithubException as error:
            raise RepositoryError(self._explain(error, name)) from None
        except PyJWTError:
            raise RepositoryError(
                "The GitHub App's private key is not an RSA key in PEM."
            ) from None
        # PyGithub raises RuntimeError for a redirect that it will not follow.
        except (OSError, RuntimeError, ValueError, BadAttributeException) as error:
            cause = type(error).__name__ if isinstance(error, OSError) else str(error)[:200]
            self._outage = f"GitHub at {self._settings.api_url} gave no usable answer: {cause}."
            raise RepositoryError(self._outage) from None

    def _options(self) -> dict[str, Any]:
        return {
            "base_url": self._settings.api_url,
            "timeout": _SECONDS,
            "per_page": 100,
            # PyGithub would repeat a POST that failed after taking effect, and open a second issue.
            "retry": None,
            "seconds_between_requests": None,
            "seconds_between_writes": self._settings.seconds_between_writes,
        }

    def _auth(self, name: str) -> Auth.Auth:
        settings = self._settings
        if settings.app_id:
            app = Auth.AppAuth(settings.app_id, self._private_key())
            integration = GithubIntegration(auth=app, **self._options())
            installation = settings.installation_id
            return app.get_installation_auth(
                installation or integration.get_repo_installation(*name.split("/")).id
            )
        given = settings.token and settings.token.get_secret_value()
        token = (
            given or os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or ""
        ).strip()
        if not (token and token.isascii() and token.isprintable()):
            raise RepositoryError(
                f"No usable GitHub token for {name}. Set GITHUB_TOKEN, or an App in [github]."
            )
        return Auth.Token(token)

    def _private_key(self) -> str:
        if self._settings.private_key:
            return self._settings.private_key.get_secret_value().replace("\\n", "\n")
        if not self._settings.private_key_file:
            raise RepositoryError("`github.app_id` needs `github.private_key_file` beside it.")
        try:
            return (self._home / Path(self._settings.private_key_file).expanduser()).read_text()
        except (OSError, ValueError) as error:
            raise RepositoryError(f"The GitHub App's private key cannot be read: {error}") from None

    def _explain(self, error: GithubException, name: str) -> str:
        if resume_at := rate_limited_until(error):
            self._on_rate_limit(resume_at)
            self._outage = _rate_limited(resume_at)
            return self._outage
        advice = _ADVICE.get(error.status, "")
        cause = f"GitHub answered {error.status} for {name}: {reason_for(error)}. {advice}".strip()
        if error.status == 401:
            self._outage = cause
        return cause


def rate_limited_until(error: GithubException) -> datetime | None:
    """When GitHub may be asked again, by the rules in its documentation."""
    if error.status not in (403, 429):
        return None
    headers = {name.lower(): str(value) for name, value in (error.headers or {}).items()}
    if headers.get("retry-after", "").isdigit():
        return now() + timedelta(seconds=int(headers["retry-after"]))
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return datetime.fromtimestamp(int(reset), UTC)
    is_limit = error.status == 429 or "rate limit" in reason_for(error).lower()
    return now() + _SHORTEST_WAIT if is_limit else None


def reason_for(error: GithubException) -> str:
    data = error.data if isinstance(error.data, dict) else {}
    details = [
        str(item.get("message") or item.get("code") if isinstance(item, dict) else item)
        for item in data.get("errors") or ()
    ]
    return ": ".join([str(data.get("message") or "no reason given"), *details]).rstrip(".")[:300]


def _rate_limited(until: datetime) -> str:
    return f"GitHub's rate limit was reached. It will not be asked before {format_time(until)}."
