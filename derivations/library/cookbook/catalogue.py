"""Look an identity up by its number or by words of its name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from derivations.api.call_sites import find_call_site
from derivations.api.derivation import Derivation
from derivations.api.identity import Identity


def define_identity(number: int | None, name: str, lhs: Any, rhs: Any, *assuming: Any) -> Identity:
    """Return the identity with these fields, located at the line that calls this function."""
    return Identity(number, name, lhs, rhs, assuming, find_call_site())


@dataclass(frozen=True)
class Catalogue:
    sections: dict[str, list[Identity]]

    def __iter__(self) -> Iterator[Identity]:
        return (identity for section in self.sections.values() for identity in section)

    def __len__(self) -> int:
        return sum(map(len, self.sections.values()))

    def __getitem__(self, key: int | str) -> Identity:
        """Return the identity whose equation number or full name is `key`."""
        for identity in self:
            if key in (identity.number, identity.name):
                return identity
        raise KeyError(f"the catalogue has no identity {key!r}; try cookbook.search(...)")

    def search(self, words: str) -> list[Identity]:
        """Return the identities whose names contain each of the space-separated `words`."""
        return [i for i in self if all(word in i.name.lower() for word in words.lower().split())]

    def derivation(self) -> Derivation:
        """Return a derivation that cites every identity, with a section for each chapter."""
        derivation = Derivation("Identities from the Matrix Cookbook")
        for title, identities in self.sections.items():
            derivation.section(title)
            for identity in identities:
                with derivation.assuming(*identity.assuming):
                    number = f" (equation {identity.number})" if identity.number else ""
                    derivation.say(f"{identity.name[0].upper()}{identity.name[1:]}{number}:")
                    derivation.cite(identity)
        return derivation
