"""Texts turned into numbers: ids by a hash table that lasts from piece to piece, rows by a hash."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.core.arrays import IndexArray, IntegerArray
from explorer.core.kernels import kernel
from explorer.reading.text import ByteArray, Text, from_buffers, to_buffers

HashArray = NDArray[np.uint64]
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ONE, _BYTE, _HALF = np.uint64(1), np.uint64(8), np.uint64(32)
_BATCH = 256


def hashes(text: Text, seeds: HashArray | None = None) -> HashArray:
    """A 64-bit hash of each cell, which continues from its seed and takes its place."""
    state = np.zeros(len(text), np.uint64) if seeds is None else seeds
    _hash(*to_buffers(text), state)
    return state


def repeated(pieces: list[HashArray]) -> IntegerArray:
    """The places of the hashes that equal an earlier one."""
    joined = np.concatenate([np.empty(0, np.uint64), *pieces])
    if np.diff(np.sort(joined)).all():  # the usual case, and far quicker than finding places
        return np.empty(0, np.int64)
    order = np.argsort(joined)
    starts = np.flatnonzero(np.diff(joined[order], prepend=~joined[order[0]]))
    is_repeat = np.ones(len(joined), np.bool_)
    is_repeat[np.minimum.reduceat(order, starts)] = False
    return np.flatnonzero(is_repeat)


class _Known(NamedTuple):
    slots: HashArray  # the hash's upper half, then the text's number plus 1
    offsets: IntegerArray
    data: ByteArray


class Numbering:
    """Numbers texts from 0, in the order in which they first come."""

    def __init__(self) -> None:
        self._count = 0
        self._known = _Known(np.zeros(0, np.uint64), np.zeros(1, np.int64), np.empty(0, np.uint8))

    @property
    def texts(self) -> Text:
        return from_buffers(self._known.offsets[: self._count + 1], self._known.data)

    def numbers(self, text: Text, hashed: HashArray | None = None) -> IndexArray:
        offsets, data = to_buffers(text)
        self._make_room(len(text), offsets[-1] - offsets[0])
        numbers = np.empty(len(text), np.int32)
        hashed = hashes(text) if hashed is None else hashed
        self._count = _look_up(offsets, data, hashed, self._known, self._count, numbers)
        return numbers

    def _make_room(self, texts: int, size: int) -> None:
        count, size = self._count + texts, self._known.offsets[self._count] + size
        if size >= len(self._known.data):
            data = np.pad(self._known.data, (0, 2 * size + 1 - len(self._known.data)))
            self._known = self._known._replace(data=data)
        if 2 * count >= len(self._known.slots):
            earlier, self._count = self.texts, 0
            slots = np.zeros(1 << (3 * count + 1).bit_length(), np.uint64)
            offsets = np.zeros(len(slots) // 2 + 1, np.int64)
            self._known = _Known(slots, offsets, np.empty_like(self._known.data))
            self.numbers(earlier)


@kernel
def _hash(offsets: IntegerArray, data: ByteArray, state: HashArray) -> None:
    for cell in range(len(state)):
        begin, end = offsets[cell], offsets[cell + 1]
        value = (state[cell] + np.uint64(end - begin + 1)) * _MULTIPLIER
        for start in range(begin, end, 8):
            word = np.uint64(0)
            for at in range(start, min(start + 8, end)):
                word = word << _BYTE | data[np.uint64(at)]
            value = (value ^ value >> _HALF ^ word) * _MULTIPLIER
        state[cell] = (value ^ value >> _HALF) * _MULTIPLIER


@kernel
def _look_up(
    offsets: IntegerArray,
    data: ByteArray,
    hashed: HashArray,
    known: _Known,
    count: int,
    numbers: IndexArray,
) -> int:
    """Number each cell by linear probing, adding the new ones; return how many are known."""
    last_slot = np.uint64(len(known.slots) - 1)
    for cell in range(len(numbers)):
        if cell % _BATCH == 0:
            _fetch(hashed, known, numbers, cell, min(cell + _BATCH, len(numbers)))
        begin, length = np.uint64(offsets[cell]), np.uint64(offsets[cell + 1] - offsets[cell])
        slot = tag = hashed[cell] >> _HALF
        while known.slots[slot & last_slot]:
            entry = known.slots[slot & last_slot]
            if entry >> _HALF == tag:
                number = int(np.int32(entry)) - 1
                start = np.uint64(known.offsets[number])
                if np.uint64(known.offsets[number + 1]) - start == length:
                    same = np.uint64(0)
                    while same < length and known.data[start + same] == data[begin + same]:
                        same += _ONE
                    if same == length:
                        break
            slot += _ONE
        else:
            number, start = count, np.uint64(known.offsets[count])
            count += 1
            known.slots[slot & last_slot] = tag << _HALF | np.uint64(count)
            known.offsets[count] = start + length
            for at in range(length):
                known.data[start + at] = data[begin + at]
        numbers[cell] = number
    return count


@kernel
def _fetch(hashed: HashArray, known: _Known, scratch: IndexArray, begin: int, end: int) -> None:
    """Bring into the cache what a batch of cells is likely to need.

    A look-up waits for memory three times in a row. In these loops the waits of many overlap.
    """
    last_slot = np.uint64(len(known.slots) - 1)
    for cell in range(begin, end):
        slot = hashed[cell] >> _HALF
        entry, following = known.slots[slot & last_slot], known.slots[slot + _ONE & last_slot]
        scratch[cell] = np.int32(entry if entry >> _HALF == slot else following)
    for cell in range(begin, end):
        scratch[cell] = known.offsets[np.uint32(max(scratch[cell] - 1, 0))]
    for cell in range(begin, end):
        scratch[cell] = known.data[np.uint32(scratch[cell])]
