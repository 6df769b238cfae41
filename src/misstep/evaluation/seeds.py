"""Random draws that depend only on the seed and on the thing that is drawn."""

from hashlib import blake2b


def seeded_hash(seed: int, *names: object) -> int:
    """A pseudo-random number for `names`. Sorting by it is a shuffle that other items cannot disturb."""
    return int.from_bytes(blake2b(repr((seed, *names)).encode(), digest_size=7).digest())
