"""Compiles, links and simulates kernels, and remembers the commands that did so."""

import hashlib
import math
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.launch import Argument, Buffer, Launch, Lds, Scalar

ROOT = Path(__file__).resolve().parents[2]
LLVM = Path("/usr/lib/llvm-22/bin")
LLC = LLVM / "llc"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gfxgen")
TRIPLE = "amdgcn-amd-amdhsa"
SECONDS_UNTIL_HUNG = 600

Command = Sequence[str | Path]


class Failure(Exception):
    """A step of a test went wrong. The message says how, and how to repeat it."""


def run(command: Command, earlier: Sequence[Command] = (), cwd: Path | None = None) -> str:
    """Return the command's output. `earlier` holds the commands that made its input."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=cwd,
                              timeout=SECONDS_UNTIL_HUNG, check=False)
    except subprocess.TimeoutExpired:
        raise failure(f"{Path(command[0]).name} hangs", [*earlier, command]) from None
    except FileNotFoundError:
        raise SystemExit(f"error: there is no program {command[0]}") from None
    if done.returncode:
        reason = "\n".join(done.stderr.splitlines()[:8]) or "no message"
        if done.returncode < 0:
            reason = f"{Path(command[0]).name} died of signal {-done.returncode}: {reason}"
        raise failure(reason, [*earlier, command])
    return done.stdout


def failure(reason: str, commands: Sequence[Command]) -> Failure:
    return Failure("\n".join([reason, *(f"$ {shlex.join(map(str, c))}" for c in commands)]))


def is_llc(compiler: Path) -> bool:
    return compiler.resolve() == LLC.resolve()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """Return the file or folder of that name in the cache; `make` writes it the first time."""
    path = CACHE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            make(draft)
            if not path.exists():
                draft.rename(path)
    return path


@dataclass(frozen=True)
class Target:
    """A processor with features, as in gfx1100:wave64:cumode or gfx90a:xnack-, and the compiler's
    optimisation level."""

    name: str
    level: int = 2
    simplify: bool = False

    def __str__(self) -> str:
        return f"{self.name.replace(':', '-')}-O{self.level}"

    @property
    def processor(self) -> str:
        return self.name.split(":")[0]

    @property
    def features(self) -> list[str]:
        """Each begins with + or -."""
        names = self.name.replace(":wave64", ":wavefrontsize64").split(":")[1:]
        return [("-" if name.endswith("-") else "+") + name.rstrip("+-") for name in names]

    @property
    def wave_size(self) -> int:
        return 32 if re.match(r"gfx1\d", self.name) and "wave64" not in self.name else 64

    @property
    def flags(self) -> list[str]:
        attributes = [f"-mattr={','.join(self.features)}"] if self.features else []
        return [f"-mcpu={self.processor}", *attributes, f"-O{self.level}"]


@dataclass
class Program:
    """A code object in the making. Its files lie in `folder`."""

    target: Target
    folder: Path
    commands: list[Command] = field(default_factory=list)
    has_llc_code: bool = False

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def step(self, *command: str | Path) -> str:
        output = run(command, self.commands)
        self.commands.append(command)
        return output

    def compile(self, compiler: Path, source: Path, kind: str = "o", triple: str = TRIPLE) -> Path:
        """Return an object (`kind` "o") or assembly ("s")."""
        output = self.folder / f"{source.stem}.{kind}"
        self.has_llc_code |= is_llc(compiler)
        # llc is only the peer: its own verifier would just slow it down.
        own = [] if is_llc(compiler) else ["-verify-machineinstrs",
                                           *["-simplify"] * self.target.simplify]
        self.step(compiler, source, f"-mtriple={triple}", *self.target.flags, *own,
                  f"-filetype={'obj' if kind == 'o' else 'asm'}", "-o", output)
        return output

    def link(self, *objects: Path) -> None:
        self.step(LLVM / "ld.lld", "-shared", "--threads=1", *objects, "-o", self.code_object)

    @property
    def code_object(self) -> Path:
        return self.folder / "code.hsaco"

    def spell_launch(self, launch: Launch, tag: str) -> list[str]:
        """Return gfx-sim's words for it, after writing its files, which are named after `tag`."""
        words, sizes = [launch.kernel], {"--grid": launch.groups, "--block": launch.lanes}
        if any(launch.offset):
            sizes["--offset"] = launch.offset
        for option, size in sizes.items():
            words += [option, ",".join(map(str, size))]
        # Far beyond any test's needs, yet an endless loop is reported within seconds.
        words.append(f"--max-steps={10**7 + 10**3 * math.prod(launch.groups + launch.lanes)}")
        if self.has_llc_code:
            words.append("--ignore=erratum")
        return words + [spell_argument(argument, f"{self.folder}/{tag}.{index}")
                        for index, argument in enumerate(launch.arguments)]

    def mismatch(self, launch: Launch, tag: str) -> str | None:
        """Say what is wrong with the buffers that the launch has left."""
        for index, argument in enumerate(launch.arguments):
            if isinstance(argument, Buffer) and argument.expected:
                stem = f"{self.folder}/{tag}.{index}"
                if found := argument.expected.mismatch(Path(f"{stem}.out").read_bytes()):
                    Path(f"{stem}.expected").write_bytes(argument.expected.data)
                    return f"argument {index}: {found}"
        return None

    def simulate(self, simulator: Path, launch: Launch, tag: str) -> None:
        """Run the launch and check its buffers."""
        command: Command = [simulator, self.code_object, *self.spell_launch(launch, tag)]
        run(command, self.commands)
        if found := self.mismatch(launch, tag):
            raise failure(found, [*self.commands, command])

    def passing(self, simulator: Path, launches: Sequence[Launch]) -> list[bool]:
        """Run the launches in one process. After a fault, none is known to pass."""
        listed = self.folder / "launches"
        listed.write_text("\n".join(shlex.join(self.spell_launch(launch, str(number)))
                                    for number, launch in enumerate(launches)))
        try:
            run([simulator, self.code_object, "--launches", listed])
        except Failure:
            return [False] * len(launches)
        return [not self.mismatch(launch, str(number)) for number, launch in enumerate(launches)]


def spell_argument(argument: Argument, stem: str) -> str:
    """Return the argument as gfx-sim takes it, after writing any file that it names."""
    if isinstance(argument, Lds):
        return f"lds:{argument.size}"
    if isinstance(argument, Scalar):
        if len(argument.data) in (4, 8):
            value = int.from_bytes(argument.data, "little", signed=True)
            return f"i{8 * len(argument.data)}:{value}"
        return f"bytes:{argument.data.hex()}"
    if argument.initial is None:
        assert argument.expected
        return f"out:{stem}.out:{len(argument.expected.data)}"
    Path(f"{stem}.in").write_bytes(argument.initial)
    return f"inout:{stem}.in:{stem}.out" if argument.expected else f"in:{stem}.in"
