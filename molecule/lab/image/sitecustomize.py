"""Keeps the bytecode of what Ansible ships. Compiling it anew is most of a module's run on an emulated CPU."""

import contextlib
import marshal
import os
import zipimport
from _blake2 import blake2b
from types import CodeType

_FOLDER = "/var/cache/lab-bytecode"
_compile = zipimport._compile_source


def _compile_once(path: str, source: bytes) -> CodeType:
    kept = f"{_FOLDER}/{blake2b(source).hexdigest()}"
    with contextlib.suppress(OSError, EOFError, ValueError), open(kept, "rb") as file:
        return marshal.loads(file.read())
    code = _compile(path, source)
    with contextlib.suppress(OSError):
        os.makedirs(_FOLDER, exist_ok=True)
        with open(f"{kept}.{os.getpid()}", "wb") as file:
            file.write(marshal.dumps(code))
        os.rename(file.name, kept)
    return code


zipimport._compile_source = _compile_once
