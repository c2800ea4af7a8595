"""What may become of text in doubt. The command lists these without loading the options."""

from typing import Literal, TypeAlias, get_args

Favor: TypeAlias = Literal["balanced", "precision", "recall"]
FAVORS: tuple[Favor, ...] = get_args(Favor)
