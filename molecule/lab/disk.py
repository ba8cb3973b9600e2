"""The node's disk image."""

from pathlib import Path

from . import debian, programs
from .cache import cached
from .host import run, run_as_root
from .lock import file_lock
from .paths import PACKAGE, SSH_KEY

RECIPE = PACKAGE / "image"


def public_key() -> str:
    with file_lock("ssh-key"):
        if not SSH_KEY.exists():
            run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "lab", "-f", SSH_KEY)
    return SSH_KEY.with_suffix(".pub").read_text().strip()


def disk_image(release: int) -> Path:
    """A raw GPT disk that boots through GRUB."""
    key = public_key()
    archives = [debian.root_filesystem(release), programs.archive(programs.DEFAULT_KUBELET)]
    recipe = [f"{path.relative_to(RECIPE)}\n{path.read_text()}" for path in sorted(RECIPE.rglob("*")) if path.is_file()]

    def build(target: Path) -> None:
        target.touch()  # Created here, so that it belongs to the user and not to root.
        run_as_root("bash", RECIPE / "assemble.sh", target, key, *archives)

    return cached(f"disk-{release}", [key, *(path.name for path in archives), *recipe], build)
