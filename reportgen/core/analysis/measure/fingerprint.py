"""Tells whether two runs were tested on the same cases, without keeping any of them."""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from reportgen.core.data.arrays import Array, scramble
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen

# Hashing this many rows at a time keeps the temporary arrays in the processor's cache.
CHUNK_ROWS = 1 << 15
# A prime, so that every letter of a class's name counts.
NAME_MODULUS = 2**61 - 1
WORD = 2**64
# The case at position i has the hash MULTIPLIER ** i. This is the multiplier of Knuth's MMIX generator.
MULTIPLIER = 6364136223846793005


@cache
def _powers() -> Array:
    return np.cumprod(np.full(CHUNK_ROWS, MULTIPLIER, np.uint64))


def position_hashes(first: int, count: int) -> Array:
    """Of at most CHUNK_ROWS cases, from this position on."""
    return _powers()[:count] * np.uint64(pow(MULTIPLIER, first, WORD))


def unit_hashes(cases: Cases) -> Array | None:
    """What names each row's independent unit, wherever the row stands."""
    return cases.id_hashes if cases.cluster is None else cases.cluster


@frozen
class _Batch:
    start: int
    rows: int
    by_position: int
    """The sum of each case's hash times that of its position in the batch."""


@frozen
class Fingerprint:
    """Sums of a hash of each case's truth, id and weight. They add up across batches, which may come in any order."""

    total: int = 0
    by_unit: int = 0
    """The sum of each case's hash times that of its id or cluster."""
    has_units: bool = True
    """Whether every case has an id or a cluster."""
    batches: tuple[_Batch, ...] = ()

    @classmethod
    def of(cls, cases: Cases, classes: Sequence[str]) -> "Fingerprint":
        names = [int.from_bytes(label.casefold().encode()) % NAME_MODULUS for label in classes]
        of_class = scramble(np.array(names, np.uint64) + np.uint64(1))
        units = unit_hashes(cases)
        total = by_unit = by_position = 0
        for first in range(0, len(cases), CHUNK_ROWS):
            rows = slice(first, first + CHUNK_ROWS)
            hashes = _case_hashes(cases, rows, of_class)
            total += int(hashes.sum())
            by_position += int(hashes @ position_hashes(first, len(hashes)))
            if units is not None:
                by_unit += int(hashes @ units[rows])
        # A blank id has the hash 0.
        has_units = units is not None and (cases.cluster is not None or bool(units.all()))
        return cls(total, by_unit, has_units, (_Batch(cases.start, len(cases), by_position),))

    def __add__(self, other: "Fingerprint") -> "Fingerprint":
        has_units = self.has_units and other.has_units
        return Fingerprint(
            self.total + other.total, self.by_unit + other.by_unit, has_units, self.batches + other.batches
        )

    @property
    def of_cases(self) -> str:
        """Equal for the same cases in any order."""
        return f"{self.total % WORD:016x}"

    @property
    def first_positions(self) -> dict[int, int]:
        """The position among all the cases at which each batch begins, by its `start`."""
        positions, position = {}, 0
        for batch in sorted(self.batches, key=lambda batch: batch.start):
            positions[batch.start] = position
            position += batch.rows
        return positions

    def digest(self, purpose: str) -> int:
        """Equal for the same cases in the same units, or else in the same order. No digest gives away another."""
        arrangement = self.by_unit
        if not self.has_units:
            first = self.first_positions
            arrangement = sum(batch.by_position * pow(MULTIPLIER, first[batch.start], WORD) for batch in self.batches)
        text = f"{purpose} {self.of_cases} {arrangement % WORD}"
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


def _case_hashes(cases: Cases, rows: slice, of_class: Array) -> Array:
    hashes = cases.answers.hashes(cases.truth[rows], of_class)
    if cases.id_hashes is not None:
        hashes = scramble(hashes + cases.id_hashes[rows])
    if cases.weight is not None:
        hashes = scramble(hashes + cases.weight[rows].astype(np.float32).view(np.uint32))
    return np.asarray(hashes)
