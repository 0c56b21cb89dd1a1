"""Arrays in .npy files.

The file has a structured dtype of one field, which holds the words of an item. Its name is
"mparith 1 int 256", "mparith 1 uint 256" or "mparith 1 residues 7": a mark, the version, the kind,
and the width or the modulus.
"""

import os
import re
import secrets
import shutil
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Literal

import numpy as np

from mparith import Integer

from ._conversions import Array, asarray, require_reduced
from ._dtypes import DType, _load_dtype

File = str | os.PathLike[str] | IO[bytes]

FIELD = re.compile(r"mparith (\d{1,9}) (\w+) (\d{1,5000})", re.ASCII)


def label_of(dtype: DType) -> str:
    return " ".join(map(str, ["mparith", *dtype.__reduce__()[1]]))


def labelled(label: str) -> DType:
    match = FIELD.fullmatch(label)
    if not match:
        raise ValueError("it does not record a dtype of mparith's")
    return _load_dtype(int(match[1]), match[2], Integer(match[3]))


def _on_disk(dtype: DType) -> np.dtype[Any]:
    return np.dtype([(label_of(dtype), "<u8", (dtype.itemsize // 8,))])


def save(file: File, a: Array) -> None:
    """Write an array to a .npy file, with no pickle. As in NumPy, a name gains ".npy" if need be.

    A file that is there already is replaced only once the new one is whole.

    >>> import io
    >>> file = io.BytesIO()
    >>> save(file, asarray([2**100]))
    >>> np.load(io.BytesIO(file.getvalue())).dtype
    dtype([('mparith 1 int 128', '<u8', (2,))])
    """
    a = asarray(a)
    stored = a.view(_on_disk(a.dtype))
    if not isinstance(file, str | os.PathLike):
        np.save(file, stored)
        return
    path = Path(os.fspath(file).removesuffix(".npy") + ".npy").resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.npy")
    try:
        np.save(draft, stored)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def load(file: File, mmap_mode: Literal["r", "r+", "c"] | None = None) -> Array:
    """Read an array that `save` wrote. With `mmap_mode`, as in NumPy, map the file instead.

    >>> import io
    >>> file = io.BytesIO()
    >>> save(file, asarray([3, 9], residues(7)))
    >>> load(io.BytesIO(file.getvalue())).tolist()
    [Residue(3, 7), Residue(2, 7)]
    """
    if mmap_mode not in (None, "r", "r+", "c"):
        raise ValueError(f"mmap_mode must be None, 'r', 'r+' or 'c', not {mmap_mode!r}")
    is_path = isinstance(file, str | os.PathLike)
    if mmap_mode and not is_path:
        raise ValueError("only a file given by its name can be mapped")
    try:
        stored = _read(file, mmap_mode)
        dtype = labelled(" ".join(stored.dtype.names or ()))
        if stored.dtype != _on_disk(dtype):
            raise ValueError(f"its items do not have the layout of {dtype!r}")
        array: Array = stored.view(dtype)
        if not mmap_mode:
            require_reduced(array)
    except (ValueError, OverflowError, SyntaxError, TokenError, TypeError) as error:
        name = repr(os.fspath(file)) if isinstance(file, str | os.PathLike) else "the file"
        raise ValueError(f"{name} is not a whole array saved by mparith: {error}") from None
    return array


def _read(file: File, mmap_mode: Any) -> Any:
    if not isinstance(file, str | os.PathLike):
        return np.lib.format.read_array(file)
    # A read-only map fails at once if the file is short, where "r+" would pad it with zeros.
    mapped = np.lib.format.open_memmap(file, "r")
    return mapped if mmap_mode == "r" else np.load(file, mmap_mode)
