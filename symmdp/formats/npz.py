"""NumPy archives of pymdptoolbox's or QuantEcon's arrays. An entry `layout` says which."""

import io
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np

from symmdp.errors import InputError, LimitError
from symmdp.formats.arrays import (
    MAX_DENSE,
    array_order,
    densified,
    from_mdptoolbox,
    from_quantecon,
    to_mdptoolbox,
    to_quantecon,
)
from symmdp.formats.files import VERSION, Source, check_version
from symmdp.model import MDP
from symmdp.model.written import check_keys

LAYOUTS: dict[str, tuple[Any, Any, tuple[str, ...]]] = {
    "mdptoolbox": (from_mdptoolbox, to_mdptoolbox, ("P", "R", "discount")),
    "quantecon": (from_quantecon, to_quantecon, ("R", "Q", "beta", "s_indices", "a_indices")),
}


def to_npz(mdp: MDP, layout: str) -> bytes:
    """A NumPy archive of one tool's arguments, with the labels of the states and actions."""
    _, write, keys = LAYOUTS[layout]
    arrays: dict[str, Any] = dict(zip(keys, map(densified, write(mdp)), strict=True))
    states, actions = ([mdp.label(name) for name in names] for names in array_order(mdp))
    out = io.BytesIO()
    np.savez_compressed(out, version=VERSION, layout=layout, states=states, actions=actions, **arrays)
    return out.getvalue()


def from_npz(path: Source, name: str) -> MDP:
    try:
        with zipfile.ZipFile(path) as archive:
            too_large = sum(entry.file_size for entry in archive.infolist()) > 16 * MAX_DENSE
        with np.load(path, allow_pickle=False) as archive:
            arrays = {} if too_large else dict(archive)
    except Exception as error:  # a damaged archive raises many kinds
        raise InputError(f"cannot be read as a NumPy archive: {error}") from None
    if too_large:
        raise LimitError(f"the arrays are past the limit of {MAX_DENSE:,} entries")
    check_version(arrays.get("version", VERSION))
    if (layout := str(arrays.get("layout"))) not in LAYOUTS:
        raise InputError(
            f"the archive must say which layout it has: save it with layout={' or '.join(map(repr, LAYOUTS))}"
        )
    read, _, keys = LAYOUTS[layout]
    check_keys(arrays, (*keys, "layout", "version", "states", "actions"), f"an archive for {layout}")
    for key in keys[:2]:
        if key not in arrays:
            raise InputError(f"the archive has no array {key}")
    mdp = read(name=name, **{key: arrays[key] for key in keys if key in arrays})
    if "states" not in arrays and "actions" not in arrays:
        return mdp
    states, actions = _labels(arrays, "states", mdp.states), _labels(arrays, "actions", mdp.all_actions)
    return mdp.replace(transitions=[(states[s], actions[a], states[t], p, r) for s, a, t, p, r in mdp.rows])


def _labels(arrays: dict[str, Any], key: str, indices: tuple[int, ...]) -> Sequence[Any]:
    if key not in arrays:
        return range(max(indices) + 1)
    labels = np.ravel(arrays[key]).tolist()
    spare = key == "states" and len(labels) > len(indices)  # an action may well be available nowhere
    if spare or len(set(labels)) < len(labels) or len(labels) <= max(indices):
        raise InputError(f"the archive's {key} must name each index from 0 to {max(indices)} once")
    return labels
