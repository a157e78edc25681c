"""What the suites share whose cases are C or OpenCL sources in a package of Debian's."""

import argparse
import sys
from pathlib import Path

from harness.suite import suite_options
from harness.toolchain import Failure, cached, run


def unpacked(package: str, extract: str, name: str) -> Path:
    """Return the folder that the command `extract` fills from the package's tar archive. The whole
    package would be large, so it is not installed."""

    def unpack(folder: Path) -> None:
        folder.mkdir()
        run(["apt-get", "download", package], cwd=folder.parent)
        run(["sh", "-c", f"dpkg-deb --fsys-tarfile ../{package}_*.deb | {extract}"], cwd=folder)

    try:
        return cached(name, unpack)
    except Failure as error:
        sys.exit(f"error: cannot fetch the cases from {package}: {error}")


def parse_options(description: str | None, clang_level: int) -> argparse.Namespace:
    parser = suite_options(description)
    parser.add_argument(
        "--clang-level",
        type=int,
        choices=range(4),
        default=clang_level,
        help="the optimisation level at which clang makes the IR (default: %(default)s)",
    )
    return parser.parse_args()
