"""gofmt, which only reads the text that it is given."""

import shutil
import subprocess
from codecs import BOM_UTF8
from pathlib import Path


def gofmt(text: bytes, search_path: str | None) -> bytes | None:
    """With the text's own line ends and BOM. None if there is no gofmt, or it objects."""
    go = shutil.which("go", path=search_path)
    beside = go and shutil.which("gofmt", path=Path(go).resolve().parent)
    if not (program := beside or shutil.which("gofmt", path=search_path)):
        return None
    bom = BOM_UTF8 if text.startswith(BOM_UTF8) else b""
    try:
        done = subprocess.run(
            [program], input=text[len(bom) :], capture_output=True, timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return bom + (done.stdout.replace(b"\n", b"\r\n") if b"\r\n" in text else done.stdout)
