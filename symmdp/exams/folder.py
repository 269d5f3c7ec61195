"""Writing a folder whole or not at all, and never over a different exam."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from symmdp.errors import InputError
from symmdp.exams.keys import key_place, read_keys

FOLDERS = ("keys", "solutions", "platforms", "papers")  # in this order, so that no paper is without its key

File = tuple[str, str | bytes]  # its place in the folder, and its content


def check_is_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError("is a file, not a folder", file=str(folder))


def check_free(folder: Path, exam: str, keys: Mapping[int, str]) -> None:
    """Refuse a folder that holds anything but this same exam, whose variants have these keys."""
    check_is_folder(folder)
    if not any((folder / name).is_file() or any((folder / name).glob("[!.]*")) for name in FOLDERS):
        return
    advice = "choose another folder, or remove this one yourself"
    try:
        held = read_keys(folder)
    except InputError:
        raise InputError(f"holds files that would be overwritten; {advice}", file=str(folder)) from None
    changed = ((folder / key_place(n)).read_text("utf-8") != keys[n] for n in held if n in keys)
    if any(variant.exam != exam for variant in held.values()) or any(changed):
        raise InputError(f"holds a different exam, whose keys may be in use; {advice}", file=str(folder))


def write_folder(folder: Path, files: Iterable[File], names: Sequence[str] = FOLDERS) -> set[str]:
    """Make all the files elsewhere, and then move `names` into the folder in order. Returns their places."""
    written = set()
    try:
        with TemporaryDirectory(prefix="symmdp-") as temporary:
            draft = Path(temporary, "draft")
            for place, content in files:
                (draft / place).parent.mkdir(parents=True, exist_ok=True)
                (draft / place).write_bytes(content.encode() if isinstance(content, str) else content)
                written.add(place)
            _publish(draft, folder.resolve(), names)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=str(folder)) from None
    return written


def _publish(draft: Path, folder: Path, names: Sequence[str]) -> None:
    """The files first come to the same disk, so that from there each arrives whole, by a change of name."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(
        prefix=".", suffix=".part", dir=folder if folder.exists() else folder.parent
    ) as near:
        draft = Path(shutil.move(draft, near))
        if not folder.exists():
            draft.rename(folder)
            return
        for source in (draft / name for name in names if (draft / name).exists()):
            if not (target := folder / source.name).is_dir() or source.is_file():
                source.replace(target)
                continue
            for path in sorted(source.iterdir()):
                path.replace(target / path.name)
