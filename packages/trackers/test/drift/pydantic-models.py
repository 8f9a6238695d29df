"""Writes pydantic-schemas.json, so that the tests need no Python: `python pydantic-models.py`.

Each family holds versions of one field's type. The tests compare every version with every other of its family.
"""

import json
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, Optional, Union
from uuid import UUID

from pydantic import VERSION, BaseModel, ConfigDict, Field, create_model


def model(name, extra=None, **fields):
    return create_model(name, __config__=ConfigDict(extra=extra), **fields)


def limited(kind, **limits):
    return Annotated[kind, Field(**limits)]


def tagged(*models):
    return Annotated[Union[models], Field(discriminator="kind")]


def tree(leaf):
    class Tree(BaseModel):
        leaf_value: leaf
        children: list["Tree"] = []

    return Tree


Small = Enum("Size", {"a": "a", "b": "b"}, type=str)
Large = Enum("Size", {"a": "a", "b": "b", "abc": "abc"}, type=str)
Card = model("Card", kind=Literal["a"], number=str)
CardWithCode = model("Card", kind=Literal["a"], number=str, code=int)
CardMaybeCode = model("Card", kind=Literal["a"], number=str, code=(Optional[int], None))
Bank = model("Bank", kind=Literal["b"], number=str)
NumericBank = model("Bank", kind=Literal["b"], number=int)
Cash = model("Cash", kind=Literal["abc"])

FAMILIES = {
    "numbers": [
        int, float, Optional[int], Any, bool, limited(int, le=100), limited(int, le=10), limited(int, gt=0),
        limited(int, ge=1), limited(float, gt=0), limited(float, ge=0, lt=10), limited(int, multiple_of=5),
        limited(int, ge=1, le=3), Literal[1, 2, 3], Union[Literal["a", "b"], float], Union[Literal["a"], float],
    ],
    "strings": [
        str, Optional[str], Union[str, int], Small, Large, Optional[Large], Literal["a"], Literal["a", "b"],
        limited(str, max_length=2), limited(str, min_length=1), limited(str, pattern="^x"), UUID, date, datetime,
    ],
    "lists": [
        list, list[Any], list[int], list[float], list[Optional[int]], set[int], tuple[int, ...], tuple[int, int],
        tuple[int, str], tuple[int], limited(list[int], max_length=2), limited(list[int], min_length=1), list[Card],
    ],
    "maps": [
        dict, dict[str, Any], dict[str, int], dict[str, float], dict[str, list[int]], dict[Small, int],
        dict[Large, int], limited(dict[str, int], max_length=1),
    ],
    "models": [
        model("M", x=int), model("M", x=(int, 1)), model("M", x=float), model("M", "forbid", x=int),
        model("M", "allow", x=int), model("M", x=int, y=str), model("M", x=int, y=(Optional[str], None)),
        model("M", "forbid", x=int, y=(str, "a")), Optional[model("M", x=int)], tree(int), tree(float),
    ],
    "unions": [
        Card, tagged(Card, Bank), Union[Card, Bank], tagged(Card, Bank, Cash), tagged(CardWithCode, Bank),
        tagged(CardMaybeCode, Bank), tagged(Card, NumericBank), Optional[tagged(Card, Bank)],
        model("Either", kind=Literal["a", "b"], number=str),
    ],
}

schemas = {
    family: [model("Arguments", value=kind).model_json_schema() for kind in kinds] for family, kinds in FAMILIES.items()
}
Path(__file__).with_name("pydantic-schemas.json").write_text(json.dumps({"pydantic": VERSION, "families": schemas}))
