"""A data set of yours: numbers and arrays, within any dicts, tuples and lists."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Path = tuple[Any, ...]  # the keys that lead to an array


def each_array(data: Any, change: Callable[[Any], Any]) -> Any:
    """The same dicts, tuples and lists, around changed arrays."""
    if isinstance(data, Mapping):
        return {key: each_array(value, change) for key, value in data.items()}
    if isinstance(data, (tuple, list)):
        return getattr(type(data), "_make", type(data))(each_array(x, change) for x in data)
    return change(data) if np.ndim(data) > 0 else data


def leaves(data: Any, path: Path = ()) -> Iterator[tuple[Path, NDArray[Any]]]:
    if isinstance(data, (Mapping, tuple, list)):
        for key, part in data.items() if isinstance(data, Mapping) else enumerate(data):
            yield from leaves(part, (*path, key))
    elif isinstance(data, (int, float, np.generic, np.ndarray)) or hasattr(data, "__dlpack__"):
        if np.asarray(data).dtype.kind in "biuf":
            yield path, np.asarray(data)


def name_of(path: Path) -> str:
    text = "".join(f".{key}" if isinstance(key, str) else f"[{key}]" for key in path)
    return text[1:] if text.startswith(".") else "data" + text


def has_overflowed(data: Any) -> bool:
    """Whether a number is infinite, or its square would be."""
    return any(x.dtype.kind == "f" and x.size and np.abs(x).max() > 1e150 for _, x in leaves(data))


def replaced(data: Any, path: Path, leaf: Any) -> Any:
    if not path:
        return leaf
    if isinstance(data, Mapping):
        return {**data, path[0]: replaced(data[path[0]], path[1:], leaf)}
    parts = list(data)
    parts[path[0]] = replaced(parts[path[0]], path[1:], leaf)
    return getattr(type(data), "_make", type(data))(parts)


def snapshot(data: Any) -> Any:
    """Your simulator may fill the same arrays again."""
    return each_array(data, lambda x: x.copy() if isinstance(x, np.ndarray) else x)


def separated(data: Any, count: int) -> list[Any]:
    """The replicates of a batch. Each has a 0-d array in place of a number that varies."""
    def checked(x: Any) -> Any:
        if len(x) != count:
            raise ValueError(f"with batch=True, each array of the data must have its {count} "
                             f"replicates along the first axis, but one has {np.shape(x)}")
        return np.array(x)

    data = each_array(data, checked)
    return [each_array(data, lambda x: x[k, ...]) for k in range(count)]


def joined(data_sets: Sequence[Any]) -> Any:
    """The reverse of `separated`."""
    first = data_sets[0]
    if isinstance(first, Mapping):
        return {key: joined([data[key] for data in data_sets]) for key in first}
    if isinstance(first, (tuple, list)):
        return getattr(type(first), "_make", type(first))(map(joined, zip(*data_sets)))
    return np.array(data_sets) if isinstance(first, np.ndarray) else first
