"""Building HTML and SVG as a tree, so that whatever is text stays text."""

from xml.etree.ElementTree import Element

Part = Element | str


def tag(name: str, /, *parts: Part, **values: object) -> Element:
    """`name` may have classes after dots. An underscore in a value's name is a hyphen."""
    name, *classes = name.split(".")
    texts = {key.replace("_", "-"): f"{own:.1f}" if isinstance(own, float) else str(own) for key, own in values.items()}
    element = Element(name, texts | ({"class": " ".join(classes)} if classes else {}))
    for part in parts:
        if isinstance(part, Element):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def picture(width: int, height: int, label: str, *parts: Part) -> Element:
    return tag("svg", *parts, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def table(header: list[str], rows: list[list[Part]], words: int) -> Element:
    """The first so many columns are `words`, and the rest figures."""

    def line(kind: str, cells: list[Part] | list[str]) -> Element:
        return tag("tr", *(tag(kind + ".figure" * (index >= words), cell) for index, cell in enumerate(cells)))

    return tag(
        "div.scrolls", tag("table", tag("thead", line("th", header)), tag("tbody", *(line("td", own) for own in rows)))
    )
