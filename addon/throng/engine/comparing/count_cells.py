"""The words and numbers in the cells of a file of turning counts."""

import re
import unicodedata

from ..errors import ThrongError

_LONGEST_NUMBER = 30  # Characters.


def plain(text: str) -> str:
    """Return the text without what a spreadsheet or a typist may change."""
    text = unicodedata.normalize("NFKC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(text.casefold().split()).lstrip("' ")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def split_number(cell: str) -> tuple[str, str]:
    """Return the number that the cell starts with, and the unit that follows it. Without a number, all is unit."""
    text = plain(cell)
    number = re.match(r"[+-]?[\d.,]+([ ']\d[\d.,]*)*(e[+-]?\d+)?", text)
    if number is None:
        return "", text
    return number[0], text[number.end() :].strip()


def decimal_marks(cells: list[str]) -> set[str]:
    """Return the marks that these cells are seen to use for decimals."""
    fractions = (re.search(r"\d([.,])\d{1,2}$", split_number(cell)[0]) for cell in cells)
    return {fraction[1] for fraction in fractions if fraction}


def read_number(cell: str, marks: set[str], where: str) -> float:
    """Read a number in which a point or a comma may mark the decimals, and the other, or a space, the thousands.

    `marks` comes from `decimal_marks`, and `where` names the line for an error.
    """
    text = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", plain(cell)).removeprefix("+")
    if unsure := re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", text):
        if len(marks) != 1:
            raise ThrongError(f'{where} has "{cell}", which may be thousands or a fraction, so leave out the mark.')
        if unsure[1] not in marks:
            text = text.replace(unsure[1], "")
    if grouped := re.fullmatch(r"\d{1,3}([.,])\d{3}(?!\1)[.,]\d+", text):
        text = text.replace(grouped[1], "")
    if len(text) > _LONGEST_NUMBER or not re.fullmatch(r"(\d{1,9}[.,]?\d*|[.,]\d+)(e[+-]?0?\d)?", text):
        raise ThrongError(f'{where} has "{cell}" where a number of 0 or more belongs.')
    return float(text.replace(",", "."))
