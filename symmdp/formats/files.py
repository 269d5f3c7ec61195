"""Reading a text file, and writing one whole or not at all."""

import os
from pathlib import Path
from unicodedata import normalize
from uuid import uuid4

from symmdp.errors import InputError, LimitError
from symmdp.model.written import quoted, refusal

MAX_FILE_BYTES = 100_000_000
VERSION = 1  # of the files that symmdp writes

Source = str | os.PathLike[str]


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"a file is given by its name, not by a value of type {type(path).__name__}")
    if "\0" in str(path):
        raise InputError(f"{path!r} cannot name a file")
    return Path(path)


def check_version(version: object) -> None:
    if str(version) != str(VERSION):
        cause = f"this is version {quoted(version)} of the format, and only {VERSION} can be read"
        raise refusal(cause, version)


def read_text(path: Source) -> str:
    try:
        with open(as_path(path), encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", file=str(path)) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it again as UTF-8", file=str(path)) from None
    if len(text) > MAX_FILE_BYTES:
        raise LimitError(f"is past the limit of {MAX_FILE_BYTES // 10**6} MB", file=str(path))
    return normalize("NFC", text)  # é is one name, however it was typed


def write_file(path: Source, content: str | bytes) -> None:
    """Write a file, making its folder if need be. If that fails, an earlier file is left as it was."""
    target = as_path(path).resolve()
    data = content.encode() if isinstance(content, str) else content
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        if (
            Path(path).exists() and not Path(path).is_file()
        ):  # a pipe or a device is written to, never replaced
            Path(path).write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=str(path)) from None
