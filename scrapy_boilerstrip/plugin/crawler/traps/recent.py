"""A set of bounded size, which forgets what it has not met for longest."""

from collections.abc import Iterable

from ....base.removals import fingerprint

_GENERATION = 60_000  # fingerprints. It holds two generations, in about 8 MB.


class Recent:
    def __init__(self) -> None:
        self._young: set[int] = set()
        self._old: set[int] = set()

    def __contains__(self, text: str) -> bool:
        value = fingerprint(text)
        return value in self._young or value in self._old

    def add(self, text: str) -> bool:
        """True if it is new."""
        return bool(self.add_all([text]))

    def add_all(self, texts: Iterable[str]) -> set[str]:
        """Gives those that are new."""
        by_value = {fingerprint(text): text for text in texts}
        new = set(by_value).difference(self._young).difference(self._old)
        if len(self._young) >= _GENERATION:
            self._young, self._old = set(), self._young
        self._young.update(by_value)
        return {by_value[value] for value in new}
