"""Reads versioned JSON files."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from trtstack.errors import BadInput

Model = TypeVar("Model", bound=BaseModel)


class Versioned(BaseModel):
    format: int


def parse(raw: bytes, name: object, model: type[Model], newest: int, fix: str) -> Model:
    """Read a `model`. `name` stands for the file in messages, and `fix` is for a damaged one."""
    try:
        document = json.loads(raw)
        if (found := Versioned.model_validate(document).format) > newest:
            message = f"{name} has format {found}, and this trtstack reads up to {newest}"
            raise BadInput(message, "Upgrade trtstack.")
        return model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise BadInput(f"{name} is damaged: {cause}", fix) from None
    except UnicodeDecodeError:
        raise BadInput(f"{name} is damaged: it is not text", fix) from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not JSON: {error}", fix) from None
