"""Finds the instructions that LLVM's disassembler knows, by trying each opcode of each encoding."""

import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

Words = tuple[int, ...]
NOP, MARK = 0xBF800000, 0xBF807A5A
LLVM = Path("/usr/lib/llvm-22/bin")
SUFFIX = re.compile(r"_(e32|e64)$")


def own_program(name: str) -> Path:
    """Return a program of the installed package, or else of the source tree's build."""
    above = Path(__file__).resolve().parents
    return (above[4] if above[2].match("share/gfxgen") else above[2] / "build") / "bin" / name


def output(*command: str | Path, text: str = "") -> str:
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise SystemExit(f"error: there is no program {command[0]}") from None
    if not done.stdout:
        raise SystemExit(f"error: {Path(command[0]).name}: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Form:
    """One encoding of an instruction, as `gfx-tblgen -forms` gives it."""

    instruction: str
    variant: str
    mnemonic: str
    number: int
    family: str
    first: int
    last: int
    origin: int
    opcode: tuple[tuple[int, ...], ...]
    words: Words

    def numbers(self) -> range:
        """Return those that the opcode's fields can hold."""
        bits = sum(width for _, width, _ in self.opcode)
        return range(self.first, min(self.last + 1, self.origin + (1 << bits)))

    def numbered(self, number: int) -> Words:
        words = list(self.words)
        for low, width, shift in self.opcode:
            mask = (1 << width) - 1
            words[low // 32] &= ~(mask << low % 32)
            words[low // 32] |= ((number - self.origin) >> shift & mask) << low % 32
        return tuple(words)


@dataclass(frozen=True)
class Records:
    isa: str
    record: str
    forms: list[Form]


def read_records(tblgen: Sequence[str | Path], processor: str) -> Records:
    dump = json.loads(output(*tblgen, f"-forms={processor}"))
    for form in dump["forms"]:
        form.update(words=tuple(form["words"]), opcode=tuple(map(tuple, form["opcode"])))
    forms = [Form(**form) for form in dump["forms"]]
    # SDWA adds no instruction.
    return Records(dump["isa"], dump["record"],
                   [form for form in forms if not form.mnemonic.endswith("_sdwa")])


@dataclass(frozen=True)
class Found:
    """An instruction as the disassembler prints it."""

    text: str
    family: str
    number: int

    @property
    def mnemonic(self) -> str:
        return SUFFIX.sub("", self.text.split()[0])

    @property
    def operands(self) -> list[str]:
        return [each.split()[0] for each in self.text.partition(" ")[2].split(", ") if each]


def disassemble(llvm_mc: Path, processor: str, probes: Sequence[Words]) -> Iterator[str]:
    """Yield the first instruction of each, or nothing where there is none."""

    def block(words: Words) -> str:
        data = b"".join(word.to_bytes(4, "little") for word in words)
        return "[0x" + data.hex(" ").replace(" ", " 0x") + "]\n"

    # The padding serves as a literal, and the mark says where each answer ends.
    text = "".join(block((*words, NOP, NOP)) + block((MARK,)) for words in probes)
    listing = output(llvm_mc, "-triple=amdgcn", f"-mcpu={processor}", "-disassemble", text=text)
    answers = listing.replace("\t.text\n", "").split(f"\ts_nop {MARK & 0xFFFF:#x}\n")[:-1]
    if len(answers) != len(probes):
        raise SystemExit(f"error: llvm-mc cannot disassemble for {processor}")
    for answer in answers:
        yield " ".join(re.sub(r"/\*.*?\*/", "", answer.partition("\n")[0]).split())


def refused(llvm_mc: Path, processor: str, mnemonics: set[str]) -> set[str]:
    """Return those that belong to other processors, though the disassembler may print them."""
    done = subprocess.run([llvm_mc, "-triple=amdgcn", f"-mcpu={processor}"], text=True,
                          input="\n".join(mnemonics), capture_output=True, check=False)
    return set(re.findall(r"instruction not supported on this GPU.*\n(\w+)", done.stderr))


def sweep(llvm_mc: Path, processor: str, forms: Sequence[Form]) -> dict[Words, Found]:
    """Return what the bits of each of these forms mean under each opcode."""
    # Where families share their bits, the largest gives its name.
    sizes = Counter(form.family for form in forms)
    shapes = {(form.numbered(form.origin), form.numbers()): form
              for form in sorted(forms, key=lambda form: sizes[form.family])}
    probes = {form.numbered(number): (form.family, number)
              for form in sorted(shapes.values(), key=lambda form: sizes[form.family])
              for number in form.numbers()}
    probes = {form.words: (form.family, form.number) for form in forms} | probes
    answers = disassemble(llvm_mc, processor, list(probes))
    found = {words: Found(text, *place)
             for (words, place), text in zip(probes.items(), answers, strict=True) if text}
    foreign = refused(llvm_mc, processor, {each.mnemonic for each in found.values()})
    return {words: each for words, each in found.items() if each.mnemonic not in foreign}


def compare(tblgen: Path, processor: str) -> tuple[list[str], list[str]]:
    """Return the instructions that have no record in any form, and the records whose bits mean
    another instruction."""
    forms = read_records([tblgen], processor).forms
    found = sweep(LLVM / "llvm-mc", processor, forms)
    own = {SUFFIX.sub("", form.mnemonic) for form in forms}
    wrong = {f"{form.instruction} has the bits of {found[form.words].mnemonic}" for form in forms
             if form.words in found and found[form.words].mnemonic not in own}
    known = {each.mnemonic for each in found.values()} - own
    return sorted({re.sub(r"(_e64)?_(dpp|sdwa)$", "", name) for name in known} - own), sorted(wrong)
