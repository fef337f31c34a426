"""Classifies a failed request by whose fault it is, which decides if the episode is scored."""

import re

from ..agent import ProviderError

_OVERFLOW = re.compile(
    r"context[ _](length|window|size|limit)|(prompt|input) is too long|maximum model length"
    r"|exceeds the maximum number of tokens|maximum allowed length",
    re.I,
)
_POLICY = re.compile(r"content[ _](filter|policy|management)|invalid_prompt|policy_violation", re.I)
_SET_UP = re.compile(r"api[ _]key|model_not_found|invalid model|credit balance", re.I)


class Refused(Exception):
    """A refusal by the model or its vendor's filter. The episode is scored as it stands."""


class ContextOverflow(Exception):
    """An episode too long for the model's context. It is scored as it stands."""


class Misconfigured(ProviderError):
    """A wrong key, model or address, which every other request would meet too."""


def failure(status: int | None, message: str) -> Exception:
    """What to raise for a request that still failed after the SDK's retries."""
    # A 413 counts bytes. Unless it names the context, it is a proxy's limit and not the model's.
    if status in (400, 413, 422) and _OVERFLOW.search(message):
        return ContextOverflow(message)
    if status == 400 and _POLICY.search(message):
        return Refused(message)
    if status in (401, 402, 403, 404, 405) or (status == 400 and _SET_UP.search(message)):
        return Misconfigured(message)
    return ProviderError(message)


def is_the_models(status: int | None, message: str) -> bool:
    """Returns whether a failed request counts against the model, so that its episode is scored."""
    return not isinstance(failure(status, message), ProviderError)
