"""HTML."""

from dataclasses import replace

from paredown.languages.common import DATA
from paredown.syntax.language import kinds

HTML = replace(
    DATA,
    grammar="html",
    suffixes=(".html", ".htm"),
    blocks=kinds("document element"),
    heads=kinds("start_tag end_tag self_closing_tag"),
    optional=kinds("attribute"),
    values=kinds("element script_element style_element"),
    strings=kinds("quoted_attribute_value"),
    texts=kinds("text raw_text"),
)
