"""CSS."""

from dataclasses import replace

from paredown.languages.common import DATA, lists
from paredown.syntax.language import kinds

CSS = replace(
    DATA,
    grammar="css",
    suffixes=(".css",),
    blocks=kinds("stylesheet block keyframe_block_list"),
    optional=kinds("important plain_value integer_value float_value color_value call_expression"),
    leaders=(),
    lists=lists("selectors arguments"),
    wrappers=kinds("media_statement supports_statement at_rule"),
    operations=kinds(
        "descendant_selector child_selector sibling_selector adjacent_sibling_selector"
        " binary_expression binary_query"
    ),
    strings=kinds("string_value"),
)
