"""Failures as HTTP answers. Each has the form {"detail": "…"}."""

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from signalbox.errors import (
    InvalidInputError,
    NotAllowedError,
    NotFoundError,
    SignalboxError,
    StoreError,
)
from signalbox.privacy import mask_secrets
from signalbox.server.log import Problems

HANDLED = (SignalboxError, HTTPException, RequestValidationError)
_STATUSES = {InvalidInputError: 422, NotAllowedError: 403, NotFoundError: 404}
_problems = Problems()


class Failure(BaseModel):
    detail: str


def explain(error: Exception) -> str:
    """What a caller may be told. Where the database lives is for the log alone."""
    if isinstance(error, StoreError):
        _problems.report("Request", [str(error)])
        return "The database is not available. Send the request again shortly."
    return mask_secrets(str(error))


async def answer_failure(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        # FastAPI's own answer would repeat the input, secrets and all.
        problems = error.errors()[:5]
        is_malformed = any(problem["type"] == "json_invalid" for problem in problems)
        detail = "; ".join(f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in problems)
        return _answer(detail, 400 if is_malformed else 422)
    status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503)
    return _answer(explain(error), status)


def _answer(detail: str, status: int) -> JSONResponse:
    headers = {"Retry-After": "5"} if status == 503 else None
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)
