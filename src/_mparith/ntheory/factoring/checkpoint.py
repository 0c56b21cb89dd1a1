"""The file in which a long run saves its work. This is a stored format.

After MARK come records, each appended whole. A record's head is its kind, the length of its body,
the body's CRC-32, and the CRC-32 of those three. Its body is a count of 8 bytes; the length of a
number, in 8 more; that number; and any data. All are little-endian.

| Kind | Number | Count | Data |
| n | The one to factor; this comes first | | |
| d | A divisor of it | | |
| c | A divisor | Of the curves tried on it | |
| r | A divisor | Of the families sieved for it | More relations: see limbs/factor/relations.pxd |
"""

import fcntl
import os
import stat
import struct
import zlib
from collections.abc import Iterator

from _mparith.integer import Integer

TITLE = b"mparith factoring checkpoint "
MARK = TITLE + b"1\n"
HEAD = struct.Struct("<cQI")
CHECK = struct.Struct("<I")
BODY = struct.Struct("<QQ")


def _record(kind: bytes, number: Integer, count: int = 0, data: bytes = b"") -> bytes:
    digits = number.to_bytes((number.bit_length() + 7) // 8, "little")
    body = b"".join([BODY.pack(count, len(digits)), digits, data])
    head = HEAD.pack(kind, len(body), zlib.crc32(body))
    return head + CHECK.pack(zlib.crc32(head)) + body


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], n: Integer) -> None:
        self.name = os.fsdecode(path)
        self.divisors: list[Integer] = []
        self._curves: dict[Integer, int] = {}
        self._relations: dict[Integer, list[int]] = {}  # where their records start
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise ValueError(f"the checkpoint {self.name!r} is not a regular file")
        self._file = os.fdopen(descriptor, "r+b")
        try:
            self._lock()
            self._load(MARK + _record(b"n", n))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def _lock(self) -> None:
        # Unlike flock's, this lock does not pass to forked workers, which may outlive a kill.
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise ValueError(f"the checkpoint {self.name!r} is in use by another run") from None

    def _load(self, opening: bytes) -> None:
        start = self._file.read(len(opening))
        if not opening.startswith(start):
            if start.startswith(MARK):
                raise ValueError(f"{self.name!r} is the checkpoint of another number")
            if start.startswith(TITLE):
                raise ValueError(f"{self.name!r} is a checkpoint of another version of mparith")
            raise ValueError(f"{self.name!r} is not a checkpoint")
        end = len(opening)
        self._append(opening[len(start) :])
        while record := self._read(end):
            kind, number, count, _ = record
            if kind == b"d":
                self.divisors.append(number)
            elif kind == b"c":
                self._curves[number] = count
            elif kind == b"r":
                self._relations.setdefault(number, []).append(end)
            end = self._file.tell()
        self._file.truncate(end)

    def _read(self, start: int) -> tuple[bytes, Integer, int, bytes] | None:
        """The record there, unless the file ends before it does."""
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(start)
        head, check = self._file.read(HEAD.size), self._file.read(CHECK.size)
        if len(check) < CHECK.size:
            return None
        kind, length, crc = HEAD.unpack(head)
        if check == CHECK.pack(zlib.crc32(head)) and length >= BODY.size:
            if self._file.tell() + length > size:
                return None
            body = self._file.read(length)
            if zlib.crc32(body) == crc:
                count, digits = BODY.unpack_from(body)
                number = Integer.from_bytes(body[BODY.size : BODY.size + digits], "little")
                return kind, number, count, body[BODY.size + digits :]
        raise ValueError(
            f"the checkpoint {self.name!r} is damaged; cut it to {start} bytes to go on"
        )

    def _append(self, data: bytes) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(data)
        self._file.flush()

    def curves(self, number: Integer) -> int:
        """How many have been tried on the number, or on a multiple."""
        return max((k for whole, k in self._curves.items() if whole % number == 0), default=0)

    def relations(self, number: Integer) -> Iterator[tuple[int, bytes]]:
        """Each count of families, with its records."""
        for record in filter(None, map(self._read, self._relations.get(number, []))):
            yield record[2:]

    def save_divisor(self, divisor: Integer) -> None:
        self._append(_record(b"d", divisor))

    def save_curves(self, number: Integer, count: int) -> None:
        self._append(_record(b"c", number, count))

    def save_relations(self, number: Integer, families: int, records: bytes) -> None:
        self._append(_record(b"r", number, families, records))
