"""Build products, kept under a hash of their inputs."""

import hashlib
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from .host import announce
from .lock import file_lock
from .paths import CACHE


def cached(name: str, inputs: Iterable[str | bytes], build: Callable[[Path], object]) -> Path:
    """Return the file for these inputs. If it is absent, `build` writes it, and it replaces older ones."""
    digest = hashlib.sha256(repr(list(inputs)).encode()).hexdigest()[:12]
    product = CACHE / "built" / name / digest
    with file_lock(name):
        if not product.exists():
            product.parent.mkdir(parents=True, exist_ok=True)
            for outdated in product.parent.iterdir():
                outdated.unlink()
            announce(f"building {name}")
            started = time.monotonic()
            partial = product.with_suffix(".partial")
            build(partial)
            partial.rename(product)
            announce(f"built {name} in {time.monotonic() - started:.0f} s")
    return product
