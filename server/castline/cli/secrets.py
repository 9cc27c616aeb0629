"""Secrets come from variables or files, never from flags, which any user of the machine can read."""

import os
from pathlib import Path


def secret(variable: str) -> str:
    """Empty where it is not set. Raises ValueError."""
    value, file = os.environ.get(variable, "").strip(), os.environ.get(f"{variable}_FILE")
    if not file:
        return value
    if value:
        raise ValueError(f"{variable} and {variable}_FILE are both set; keep one")
    try:
        value = Path(file).read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise ValueError(f"{variable}_FILE names {file}, which cannot be read: {reason}") from None
    if not value:
        raise ValueError(f"{variable}_FILE names {file}, which is empty")
    return value


def ticket_secrets() -> list[str]:
    """The one that signs comes first."""
    return [key for name in ("CASTLINE_TICKET_SECRET", "CASTLINE_TICKET_SECRET_PREVIOUS") if (key := secret(name))]
