"""What all blocks of a survey file have in common: strict keys, names, ranges and file paths."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from phistar.errors import PhistarError, suggestion

DATA_PREFIX = "data:"
NAME_PATTERN = r"\w[\w.+-]{0,63}"


class Ignored(NamedTuple):
    """A `key` that would change nothing. `why` goes on from "… has no effect"."""

    key: str
    why: str


class Settings(BaseModel):
    """A block of the survey file. An unknown key is an error that offers the nearest one."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    shorthand: ClassVar[str | None] = None
    """The key whose value alone may stand for the whole block."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, block: Any) -> Any:
        if cls.shorthand and isinstance(block, str | int | float):
            return {cls.shorthand: block}
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in block if isinstance(block, dict) else ():
            if key not in known:
                raise ValueError(f"unknown key {key!r}. {suggestion(str(key), known)}")
        return block

    @classmethod
    def checked(cls, block: Any) -> Self:
        """The validated `block`, for one that comes from Python. A fault is a PhistarError."""
        try:
            return cls.model_validate(block)
        except ValidationError as error:
            raise PhistarError(first_fault(error)) from None

    def model_post_init(self, context: Any) -> None:
        """Check that the keys go together, once pydantic has validated each of them."""
        self._check()

    def _check(self) -> None:
        """Raise a ValueError if keys that are valid one by one do not go together."""

    def _ignored(self) -> Iterator[Ignored]:
        """The keys that this block's other keys leave without effect."""
        yield from ()

    def ignored_keys(self) -> Iterator[Ignored]:
        """Those of `_ignored` in this block and in all within it, each by its path."""
        yield from self._ignored()
        for place, block in _blocks_in(dict(self)):
            yield from (Ignored(place + key, why) for key, why in block.ignored_keys())

    def ignoring(self, keys: Iterable[str], why: str, place: str = "") -> Iterator[Ignored]:
        """Those of the `keys` that are not at their default, with `place` before their names."""
        for key in keys:
            if getattr(self, key) != type(self).model_fields[key].default:
                yield Ignored(place + key, why)

    def keys_but(self, *keys: str) -> list[str]:
        """All keys of this block other than these."""
        return [key for key in type(self).model_fields if key not in keys]

    def replaced_in(self, heirs: Collection[Settings], keys: Iterable[str]) -> list[str]:
        """Those of the `keys` whose value here is kept by none of the `heirs`."""
        return [
            key for key in keys if all(getattr(heir, key) != getattr(self, key) for heir in heirs)
        ]

    def given(self, *keys: str) -> list[str]:
        """Those of the `keys` whose value is not None."""
        return [key for key in keys if getattr(self, key) is not None]

    def paths(self) -> list[Path]:
        """Every file that this block names, at any depth."""
        return sorted(set(values_in(self.model_dump(), Path)))


def _blocks_in(value: Any, place: str = "") -> Iterator[tuple[str, Settings]]:
    """The outermost blocks in nested dicts and lists, each with a path that ends in a dot."""
    if isinstance(value, Settings):
        yield place, value
    elif isinstance(value, dict | list | tuple):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _blocks_in(member, f"{place}{step}.")


def values_in[Kind](
    block: Any, kind: type[Kind], *, skipped: Collection[str] = ()
) -> Iterator[Kind]:
    """The values of type `kind` in the nested dicts and lists of `block`, less `skipped` keys."""
    if isinstance(block, kind):
        yield block
    elif isinstance(block, dict):
        kept = [value for key, value in block.items() if key not in skipped]
        yield from values_in(kept, kind, skipped=skipped)
    elif isinstance(block, list | tuple):
        for member in block:
            yield from values_in(member, kind, skipped=skipped)


def first_fault(error: ValidationError) -> str:
    """One line for the most informative of pydantic's errors: the key's path, and the cause."""
    # Of a union's alternatives, the one that got as far as our own check explains best.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "value_error")
    place = ".".join(str(step) for step in fault["loc"] if str(step).replace("_", "").isalnum())
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        message = "is required"
    elif fault["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]} (found {fault['input']!r:.60})"
    return f"{place}: {message}" if place else message


def data_folder() -> Path:
    """Where the public catalogues are kept: $PHISTAR_DATA, else resources/."""
    return Path(os.environ.get("PHISTAR_DATA") or "resources").expanduser().resolve()


def locate(file: Any, info: ValidationInfo) -> Any:
    """The path of a `file` as the survey file writes it."""
    if not isinstance(file, str):
        return file
    if file.startswith(DATA_PREFIX):
        return data_folder() / file.removeprefix(DATA_PREFIX)
    if info.context is None:  # no survey file to be relative to
        return Path(file).expanduser()
    return Path(info.context["folder"], Path(file).expanduser()).resolve()


def from_here(file: Path) -> str:
    """Relative within the working folder, so that a copy of the folder refers to its own files."""
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if bounds[0] >= bounds[1]:
        raise ValueError(f"give the smaller bound first, not {list(bounds)}")
    return bounds


def _folder_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(f"{name!r} names a folder: use up to 64 letters, digits and _ . + -")
    return name


File = Annotated[Path, BeforeValidator(locate), PlainSerializer(from_here, when_used="json")]
"""A path relative to the survey file, or `data:<path>` in the data folder."""
Range = Annotated[tuple[float, float], AfterValidator(_ascending)]
Name = Annotated[str, AfterValidator(_folder_name)]
