"""Results and options that are copied, or were pickled by an earlier release."""

import copy
import pickle
from dataclasses import asdict, dataclass, replace

import pytest
from pydantic import TypeAdapter

from scrapy_boilerstrip import ConvertResult, LearnOptions, PageTooLargeError, convert

from .pages import PROMO, article, paragraphs
from .released import RELEASED

URL = "https://example.org/7"
PAGE = article(7, '<h2 id="tides">Tides</h2>' + paragraphs("t", 1))


@pytest.mark.parametrize(
    "copied",
    [
        lambda result: replace(result, title="Another"),
        copy.copy,
        copy.deepcopy,
        lambda result: pickle.loads(pickle.dumps(result)),
    ],
    ids=["replace", "copy", "deepcopy", "pickle"],
)
def test_a_copy_keeps_its_deep_links_and_its_metadata(copied):
    result = copied(convert(PAGE, url=URL))
    assert result.chunks(400)[-1].url == f"{URL}#tides"
    assert result.headline == "Article 7"


def test_a_result_is_written_with_its_public_fields_alone():
    result = convert(PAGE, url=URL)
    fields = asdict(result)
    assert not [name for name in fields if name.startswith("_")]
    assert ConvertResult(**fields) == result
    assert TypeAdapter(ConvertResult).validate_python(fields) == result


def test_a_subclass_may_have_its_own_fields_and_post_init():
    @dataclass(frozen=True)
    class Rated(ConvertResult):
        stars: int = 0

    @dataclass(frozen=True)
    class Counted(Rated):
        def __post_init__(self):
            self.meta["letters"] = str(len(self.content))

    assert replace(Rated("Tides", stars=3), title="Sea").chunks()[0].text == "Tides"
    assert Counted("Tides").meta == {"letters": "5"}


@pytest.mark.parametrize("release", ["f4147a5", "75004ab"])
def test_what_an_earlier_release_pickled(release):
    values = pickle.loads((RELEASED.with_name(release) / "values.pickle").read_bytes())
    assert values["learn_options"] == LearnOptions()
    assert isinstance(values["error"], PageTooLargeError)
    assert values["link"].title == "Home"
    assert PROMO not in convert(PAGE, values["options"]).content
    chunks = values["result"].chunks(400)
    assert "Marktp0x" in chunks[-1].text
    assert values.get("chunks", chunks) == chunks
