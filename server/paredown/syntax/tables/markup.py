"""XML, HTML and CSS."""

from dataclasses import replace

from paredown.syntax.language import kinds
from paredown.syntax.tables.common import DATA, lists

XML = replace(
    DATA,
    grammar="xml",
    suffixes=(
        *(".svg", ".xsd", ".xsl", ".xslt", ".xhtml", ".rss", ".atom", ".plist", ".xaml", ".wsdl"),
        *(".xml", ".pom", ".csproj", ".fsproj", ".vbproj", ".props", ".targets"),
    ),
    blocks=kinds("content prolog"),
    optional=kinds("Attribute"),
    values=kinds("element"),
    strings=kinds("AttValue"),
    texts=kinds("CharData CData"),
    comments=kinds("Comment"),
)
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
