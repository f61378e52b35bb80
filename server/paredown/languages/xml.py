"""XML."""

from dataclasses import replace

from paredown.languages.common import DATA
from paredown.syntax.language import kinds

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
