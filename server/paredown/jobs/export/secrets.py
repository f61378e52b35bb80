"""Files that are never exported, unless they are kept by name."""

import re
from pathlib import Path

_NAMES = re.compile(
    r"(?i)(?:^|/)(?:\.env(?:rc|[._-][^/]*)?|[^/]*\.env|id_(?:rsa|dsa|ecdsa|ed25519)(?:_[^/.]*)?"
    r"|[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)|[._]netrc|\.pypirc|\.pgpass|\.git-credentials"
    r"|\.(?:ssh|aws|gnupg)/.*)$"
)
_CONTENTS = re.compile(
    rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn])+(?:[\w+/=]{16}|Proc-Type|Version)"
    rb"|:_auth(?:Token)?\s*=\s*[^\s$]"
)
_LARGEST_KEY = 2**14


def is_secret(root: Path, path: str, size: int) -> bool:
    if _NAMES.search(path):
        return True
    try:
        return 0 < size <= _LARGEST_KEY and bool(_CONTENTS.search((root / path).read_bytes()))
    except OSError:
        return False
