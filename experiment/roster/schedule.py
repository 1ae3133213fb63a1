"""The balanced, block-randomized order of a design's slots.

It is a pure function of the seed, the design and the number of stations, so that machines that never
meet agree on it, and a slot keeps its name when the design grows.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple


class Slot(NamedTuple):
    """The `number`th place in one condition of one station's share."""

    condition: str
    """In a study with arms, the name of a `Quota`."""
    station: int
    number: int

    def __str__(self) -> str:
        return f"{self.condition}#{self.station}.{self.number}"

    @classmethod
    def parse(cls, name: str) -> "Slot":
        condition, _, place = name.rpartition("#")
        station, number = place.split(".")
        return cls(condition, int(station), int(number))


def share(design: Mapping[str, int], stations: int, station: int) -> dict[str, int]:
    """One station's people, dealt like cards: shares differ by one at most, in each condition and in all."""
    counts, dealt = {}, 0
    for condition in sorted(design):
        counts[condition] = len(range((station - 1 - dealt) % stations, design[condition], stations))
        dealt += design[condition]
    return counts


def schedule(design: Mapping[str, int], seed: int, stations: int = 1, station: int = 1) -> list[Slot]:
    """All of one station's slots, in their order."""
    counts = share(design, stations, station)
    return in_order(_slots(counts, station), counts, seed)


def in_order(slots: Iterable[Slot], counts: Mapping[str, int], seed: int) -> list[Slot]:
    """Slots of one station, sorted so that the kth of a condition's m falls at a random point of the kth mth.

    With equal counts these are permuted blocks with one slot of each condition. With 10s and 5s, every
    fifth of the order holds two slots of each 10 and one of each 5.
    """

    def position(slot: Slot) -> float:
        # A hash rather than a generator, whose stream a library's next version may change.
        chance = int.from_bytes(hashlib.sha256(f"{seed}:{slot}".encode()).digest()[:6], "big") / 2**48
        return (slot.number - 1 + chance) / counts[slot.condition]

    return sorted(slots, key=position)


def still_needed(design: Mapping[str, int], stations: int, holding: Collection[Slot]) -> list[Slot]:
    """The free slots of all stations, as many as the design lacks.

    After the design or the stations have changed, people may have been run outside today's slots. Each of them
    cancels the last free slot of their condition, which is the same one in every station's copy of the study.
    """
    taken, filled = set(holding), Counter(slot.condition for slot in holding)
    every = (slot for k in range(1, stations + 1) for slot in _slots(share(design, stations, k), k))
    needed = []
    for slot in sorted(
        (slot for slot in every if slot not in taken), key=lambda slot: (slot.number, slot.station)
    ):
        if filled[slot.condition] < design[slot.condition]:
            filled[slot.condition] += 1
            needed.append(slot)
    return needed


def turn(slot: Slot, design: Mapping[str, int], stations: int) -> int:
    """A number that counts through a condition's slots, first one station's and then the next's.

    So a cycle of orders or keys is even at each station and in all. Each condition starts at another point of it.
    """
    return first_turns(design, stations, slot.station)[slot.condition] + slot.number - 1


def first_turns(design: Mapping[str, int], stations: int, station: int) -> dict[str, int]:
    """The turn of each condition's first slot at this station."""
    earlier = [share(design, stations, other) for other in range(1, station)]
    return {
        name: place + sum(counts[name] for counts in earlier) for place, name in enumerate(sorted(design))
    }


def _slots(counts: Mapping[str, int], station: int) -> Iterator[Slot]:
    return (Slot(name, station, number) for name, count in counts.items() for number in range(1, count + 1))
