"""Their text: each page gets sentences of its own, put together from these parts."""

import random

_WHO = (
    "The harbour master|A visiting engineer|Our night crew|The county surveyor|Each apprentice|"
    "The ferry company|A retired pilot|The lock keeper|Most boat owners|The weather office"
).split("|")
_DID = (
    "inspected the eastern breakwater|replaced two worn mooring chains|asked for a deeper channel|"
    "logged an unusually high tide|repainted the channel markers|tested the new fog signal|"
    "moved the fuel pontoon|reported silt near the slipway|ordered spare winch parts"
).split("|")
_WHEN = (
    "before the autumn gales arrived|although the budget was already spent|"
    "because the old records were missing|while the basin was drained|"
    "after a week of heavy rain|so that the regatta could go ahead|without closing the quay"
).split("|")
_ADJECTIVES = (
    "Brass Folding Coastal Heavy Quiet Northern Spare Tarred Early Shallow Twin Old".split()
)
_NOUNS = "anchor lantern winch compass fender tiller buoy ladder cleat pump chart oar".split()
NAMES = "marit okafor jonas priya lucia tomasz wen ingrid".split()


def title(n):
    return f"{_ADJECTIVES[n % 12]} {_NOUNS[(n * 5 + n // 12) % 12]}"


def sentences(seed, count):
    rng = random.Random(str(seed))
    made = (f"{rng.choice(_WHO)} {rng.choice(_DID)}, {rng.choice(_WHEN)}." for _ in range(count))
    return " ".join(made)


def each(template, values):
    return "".join(
        template.format(*v) if isinstance(v, tuple) else template.format(v) for v in values
    )
