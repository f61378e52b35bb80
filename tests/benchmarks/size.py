"""Sizes that neither reward nor punish a reducer for its layout."""

import io
import tokenize

LAYOUT = {"COMMENT", "NL", "NEWLINE", "INDENT", "DEDENT", "ENCODING", "ENDMARKER"}


def tokens(source: bytes) -> int:
    lexed = tokenize.tokenize(io.BytesIO(source).readline)
    return sum(tokenize.tok_name[token.type] not in LAYOUT for token in lexed)


def visible_bytes(source: bytes) -> int:
    return len(b"".join(source.split()))
