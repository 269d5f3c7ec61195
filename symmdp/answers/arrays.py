"""An answer's values over NumPy arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symmdp.algebra import variables
from symmdp.algebra.numeric import over_arrays
from symmdp.answers.answer import Answer
from symmdp.errors import InputError, suggestion
from symmdp.syntax.term import Sym


def evaluate_over(answer: Answer, arrays: Mapping[str, Any]) -> Any:
    model = answer.model
    horizon = [steps.name] if isinstance(steps := answer.quantity.steps, Sym) else []
    needed = [*model.parameters, *horizon]
    for name in arrays.keys() - needed:
        raise InputError(f"the model has no parameter {name}{suggestion(name, needed)}")
    if missing := [name for name in needed if name not in arrays]:
        raise InputError(f"give values for {' and '.join(missing)} too")
    grids = np.broadcast_arrays(*(np.asarray(x, dtype=float) for x in arrays.values()))
    columns = {name: grid.ravel() for name, grid in zip(arrays, grids, strict=True)}
    shape, length = (grids[0].shape, grids[0].size) if grids else ((), 1)
    result = np.array(over_arrays(answer.value, columns, length), dtype=float)
    for name in variables(model.discount):  # the formula is for a discount below 1
        if (ends := columns[name] == 1).any() and not model.region.holds(model.discount - 1, "<"):
            rest = {other: column[ends] for other, column in columns.items() if other != name}
            result[ends] = evaluate_over(answer.at({name: 1}), rest)
    inside = over_arrays(model.region.condition, columns, length)
    return np.where(inside, result, np.nan).reshape(shape)[()]
