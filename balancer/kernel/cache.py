"""Where compiled code and trained players are kept between runs, under names that change with the source."""

import functools
import hashlib
import os
from pathlib import Path

import platformdirs

KERNEL = Path(__file__).parent


def cache_folder() -> Path:
    return Path(os.environ.get("BALANCER_CACHE") or platformdirs.user_cache_dir("balancer"))


@functools.cache
def source_digest(folder: Path) -> str:
    """A hash of all the code that a function in this folder can reach: the folder's own and the kernel's."""
    digest = hashlib.sha256()
    for root in dict.fromkeys([KERNEL, folder]):
        for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
            digest.update(f"{name}\0{(root / name).read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()[:16]
