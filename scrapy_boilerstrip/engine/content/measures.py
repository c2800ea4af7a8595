"""What can be measured of a page without knowing its site. Each part is measured when asked for."""

from functools import cached_property

from .boxes import Boxes
from .cards import Cards
from .markup import Markup
from .wording import Wording


class Measures(Boxes):
    @cached_property
    def wording(self) -> Wording:
        return Wording(self)

    @cached_property
    def markup(self) -> Markup:
        return Markup(self)

    @cached_property
    def cards(self) -> Cards:
        return Cards(self)
