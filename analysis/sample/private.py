"""Which columns of other software's tables identify a person. These are dropped, unless they are asked for by name."""

import ipaddress
import re
from collections.abc import Iterable

from experiment.roster.surveys import squeezed

_ANYWHERE = re.compile(
    "ipaddr|ipadres|address|adresse|email|latitude|longitude|postcode|postalcode|zipcode|telephone|phonenumber|"
    "birthday|birthdate|dateofbirth|geburts(tag|datum)|useragent|refurl|referr?er|datafile|"
    "(first|last|full|sur|user|given|family|vor|nach|your|participant|subject|recipient)name|"
    # The ids that panels and runners give a person.
    "prolific|workerid|assignmentid|hitid|sonaid|surveycode|completioncode|studentid|studentnumber|matrikel|"
    "(public|private|externalsession|respondent|response|machine)id|external(data)?reference"
)
_AS_A_WORD = {
    "ip",
    "mail",
    "lat",
    "lon",
    "lng",
    "dob",
    "zip",
    "plz",
    "phone",
    "mobile",
    "street",
    "city",
    "token",
    "sona",
}
_AS_THE_WHOLE = {
    "name",
    "names",
    "location",
    "experimenter",
    "assistant",
    "ra",
    "tester",
    "signature",
    "clockinformation",
}
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


def is_private(name: str, cells: Iterable[str] = ()) -> bool:
    """Whether a column's heading or its cells show a name, an address of any kind, a place or a panel's id."""
    words = re.findall(r"[^\W\d_]+", name.casefold())
    if _ANYWHERE.search(squeezed(name)) or _AS_A_WORD.intersection(words):
        return True
    return (bool(words) and _AS_THE_WHOLE.issuperset(words)) or any(map(_is_an_address, cells))


def _is_an_address(cell: str) -> bool:
    if "@" in cell:
        return bool(_EMAIL.search(cell))
    if cell.count(".") != 3 and cell.count(":") < 2:
        return False
    try:
        ipaddress.ip_address(cell)
    except ValueError:
        return False
    return True
