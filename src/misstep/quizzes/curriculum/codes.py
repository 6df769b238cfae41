"""Common Core codes, as teachers write them: 6.RP.A.3c, 6.RP.3, HSA-REI.B.3, A.REI.3 or CCSS.MATH.CONTENT.7.NS."""

import re
from typing import NamedTuple

_CODE = re.compile(
    r"(?:CCSS[. ]*)?(?:MATH[. ]*)?(?:CONTENT[. ]*)?(?:HS[.-]?)?(?P<level>[KNAFGS]|\d\d?)[.-](?P<domain>[A-Z]{1,3})"
    r"(?:\.(?P<cluster>[A-D]))?(?:[.-]?(?P<number>\d\d?)(?:\.?(?P<letter>[A-E]))?)?"
)


class Code(NamedTuple):
    """The fields of a code. `level` is a grade or a high school category. Those that are left out are empty."""

    level: str
    domain: str
    cluster: str
    number: str
    letter: str

    def overlaps(self, other: "Code") -> bool:
        """Whether the two are the same standard, or one includes the other."""
        return all(mine == theirs for mine, theirs in zip(self, other, strict=True) if mine and theirs)


def read_code(text: str) -> Code | None:
    match = _CODE.fullmatch(text.strip().upper())
    return Code(**match.groupdict(default="")) if match else None
