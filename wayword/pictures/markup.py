"""SVG and HTML elements. Users' text only ever enters through `escaped`."""

import html
import re

_ILLEGAL_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escaped(text: str) -> str:
    return html.escape(_ILLEGAL_IN_XML.sub("\ufffd", text))


def element(tag: str, classes: str = "", *children: str, **attributes: str | float | None) -> str:
    """`children` are markup already. Classes get a prefix, so that a notebook's own styles do not meet ours."""
    attributes["class"] = " ".join(f"ww-{name}" for name in classes.split()) or None
    written = "".join(
        f' {key.replace("_", "-")}="{escaped(value) if isinstance(value, str) else round(value, 1)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def label(text: str, classes: str, x: float, y: float, *, fits: int) -> str:
    """Text cut to `fits` characters; the whole of it shows under the pointer."""
    if len(text) <= fits:
        return element("text", classes, escaped(text), x=x, y=y)
    return element("text", classes, escaped(text[: fits - 1] + "…"), element("title", "", escaped(text)), x=x, y=y)
