"""LaTeX to MathML that cannot link, load or run anything."""

import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from derivations.reports.escaping import sanitize_text

_LAYOUT_ATTRIBUTES = re.compile(
    "display|mathvariant|stretchy|fence|form|accent|linethickness|width|[lr]space|m(in|ax)size"
    "|movablelimits|separator|columnalign"
)
_MAX_LATEX_LENGTH = 4000


def render_mathml(latex: str, display: str = "block") -> Markup:
    """Return `latex` as MathML with layout attributes only, or as escaped code if it is invalid."""
    root = _convert_latex(sanitize_text(latex), display)
    if root is None:
        return Markup("<code>{}</code>").format(sanitize_text(latex))
    for element in root.iter():
        element.attrib = {
            name: value
            for name, value in element.attrib.items()
            if _LAYOUT_ATTRIBUTES.fullmatch(name) and re.fullmatch(r"[\w. -]*", value)
        }
        element.text = re.sub(
            r"&#x([0-9A-Fa-f]{2,5});",
            lambda m: sanitize_text(chr(int(m[1], 16))),
            element.text or "",
        )
        if element.tag == "mo" and element.text.isalpha():
            element.attrib = {"lspace": "0", "rspace": "0"}
        elif element.tag == "msubsup" and element[0].text in ("&#x02211;", "&#x0220F;"):
            element.tag = "munderover"
    return Markup(tostring(root, encoding="unicode"))


def _convert_latex(latex: str, display: str) -> Element | None:
    if len(latex) > _MAX_LATEX_LENGTH:
        return None
    # The converter leaves no space beside the name of a function.
    latex = re.sub(r"(\\(?:log|det|exp|tanh)) (?=[\w\\])", r"\1\\,", latex)
    latex = re.sub(r"(?<=[\w})]) (?=\\(?:log|det|exp|tanh|operatorname)\b)", r"\\,", latex)
    try:
        return convert_to_element(latex, display=display)
    except Exception:  # The converter's own errors have no common base class.
        return None
