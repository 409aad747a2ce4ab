"""What the reader may be told, and the question it asks when it must be."""

from collections.abc import Mapping
from dataclasses import dataclass

from causal_demo.errors import DataError
from causal_demo.words import listed

DECIMALS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Options:
    sheet: str | None = None
    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("decimal", DECIMALS), ("dates", DATE_ORDERS)):
            if (given := getattr(self, name)) not in (None, *allowed):
                raise DataError(f"The {name} option is {listed(allowed, 'or')}, not “{given}”.")
        try:
            b"text".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise DataError(
                f"There is no encoding called “{self.encoding}”. Try utf-8, cp1251 or shift_jis."
            ) from None


class AmbiguityError(DataError):
    """The file can be read in several ways. `choices` says what each value of `option` means."""

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        values = listed((f"“{value}”" for value in choices), "or")
        super().__init__(f"{question} Set the {option} option to {values}.")
        self.question, self.option, self.choices = question, option, dict(choices)
