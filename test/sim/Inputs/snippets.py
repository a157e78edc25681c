#!/usr/bin/env python3
"""Runs the pieces of machine code in a test file in gfx-sim.

A piece begins with one or more lines `=== TITLE [PROCESSORS] SETTINGS`. The mode says what follows:

assembly  The body of a kernel, or of a shader if the settings say `shader`. `NAME=VALUE` sets a
          descriptor field and `--OPTION` goes to gfx-sim. In a kernel, s[0:1] points to 4,096
          bytes of which the first 256 count up from 0, and v0 is the lane's number.
          `FAULT text` expects an error with that text. Lines that begin with `+` are a remedy:
          with them, the run must be clean.
          `EXPECT v1 5 6` gives a register's final values, from lane 0 or from `LANE:VALUE`.
mir       LLVM's machine IR, for llc to protect. Its code must be clean, and must trip the hazard
          that the title names once any remedy is deleted or shortened.
ir        A module with a kernel or shader @k. llc's code must be clean, and must lack a wait on
          the counter that the title names once one of its waits is deleted.
"""

import argparse
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.toolchain import LLC, LLVM, TRIPLE, Failure, Target, run

KERNEL = """.text
.globl k
.p2align 8
.type k,@function
k:
{prologue}
{body}
{epilogue}
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
{fields}
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
- {{.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8, .sgpr_count: 0,
   .vgpr_count: 0, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
   .wavefront_size: 64, .max_flat_workgroup_size: {lanes},
   .args: [{{.offset: 0, .size: 8, .value_kind: global_buffer}}]}}
.end_amdgpu_metadata
"""
SHADER = ".text\n.type k,@function\nk:\n{body}\n.size k, .-k\n"
MIR = "---\nname: k\nbody: |\n  bb.0:\n{body}\n    S_ENDPGM 0\n...\n"
REMEDY = re.compile(r"s_nop|v_nop|s_waitcnt_depctr|s_wait_alu|s_waitcnt_vscnt|s_mov_b32 null"
                    r"|v_mov_b32_e32 (v\d+), \1$|.*wait_(va_)?vdst:\d\b")
RESULTS = 1024


@dataclass
class Piece:
    title: str
    target: Target
    settings: list[str]
    lines: list[str]
    folder: Path

    def directives(self, word: str) -> list[str]:
        return [line.removeprefix(word).strip() for line in self.lines if line.startswith(word)]

    def simulate(self, text: str, triple: str, *arguments: str) -> str:
        """Return gfx-sim's error, or nothing for a clean run."""
        source, code = self.folder / "piece.s", self.folder / "piece.o"
        source.write_text(text)
        run([LLVM / "llvm-mc", f"-triple={triple}", *self.target.flags[:-1], "-filetype=obj",
             source, "-o", code])
        options = [setting for setting in self.settings if setting.startswith("--")]
        done = subprocess.run(["gfx-sim", code, "k", *options, *arguments], capture_output=True,
                              text=True, check=False)
        if bool(done.returncode) != done.stderr.startswith("error: "):
            raise Failure(f"status {done.returncode}: {done.stderr}")
        return done.stderr.strip()

    def simulate_shader(self, text: str) -> str:
        lanes = 64 if ":wave64" in self.target.name else 32
        return self.simulate(text, "amdgcn--", "--synthetic=1", f"--wave-size={lanes}")

    def kernel(self, body: str) -> str:
        processor = self.target.processor
        fields = {"next_free_vgpr": "32", "next_free_sgpr": "32", "float_denorm_mode_32": "3"}
        if processor in ("gfx90a", "gfx942", "gfx950", "gfx9-4-generic"):
            fields |= {"accum_offset": "32", "next_free_vgpr": "64"}
        fields.update(re.findall(r"(?<!\S)(\w+)=(\S+)", " ".join(self.settings)))
        wait = "s_wait_kmcnt 0" if processor.startswith("gfx12") else "s_waitcnt lgkmcnt(0)"
        prologue = f"s_load_dwordx2 s[0:1], s[0:1], 0\n{wait}\nv_lshlrev_b32 v30, 2, v0"
        translated = ""
        if processor.startswith("gfx125"):
            translated = "s_wait_xcnt 0\n"
            prologue = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 25, 1), 1\n" + prologue
        stores = "".join(f"{translated}v_mov_b32 v31, {expected.split()[0]}\n"
                         f"global_store_dword v30, v31, s[0:1] offset:{RESULTS + 256 * n}\n"
                         for n, expected in enumerate(self.directives("EXPECT")))
        return KERNEL.format(prologue=prologue, body=body, epilogue=stores and "s_nop 7\n" + stores,
                             lanes=128 if processor.startswith("gfx125") else 1024,
                             fields="\n".join(f".amdhsa_{k} {v}" for k, v in fields.items()))

    def run_assembly(self, with_remedy: bool) -> str:
        code = [line for line in self.lines if not line.startswith(("FAULT", "EXPECT"))]
        body = "\n".join(line.removeprefix("+") for line in code if with_remedy or line[0] != "+")
        if "shader" in self.settings:
            return self.simulate_shader(SHADER.format(body=body))
        data = self.folder / "data"
        data.write_bytes(bytes(range(256)).ljust(4096, b"\xee"))
        return self.simulate(self.kernel(body), TRIPLE, f"inout:{data}:{data}")

    def check_values(self) -> None:
        data = (self.folder / "data").read_bytes()
        for n, (register, *values) in enumerate(map(str.split, self.directives("EXPECT"))):
            for lane, value in enumerate(values):
                named, _, value = value.rpartition(":")
                at = RESULTS + 256 * n + 4 * int(named or lane)
                want = (struct.pack("<f", float(value)) if "." in value
                        else struct.pack("<I", int(value, 0) % 2**32))
                if data[at:at + 4] != want:
                    raise Failure(f"lane {named or lane} of {register} is "
                                  f"0x{data[at:at + 4][::-1].hex()}, not {value}")

    def check_assembly(self) -> None:
        faults = self.directives("FAULT")
        if faults:
            error = self.run_assembly(with_remedy=False)
            if not all(fault in error for fault in faults):
                raise Failure(f"expected {faults}, but got: {error or 'a clean run'}")
        if not faults or self.directives("+"):
            if error := self.run_assembly(with_remedy=True):
                raise Failure(error)
            self.check_values()

    def check_mir(self) -> None:
        # llc starts after the pass that places waits.
        self.settings += ["--ignore=missing-wait,erratum", "--block=1"]
        source = self.folder / "piece.mir"
        source.write_text(MIR.format(body="\n".join(f"    {line}" for line in self.lines)))
        text = run([LLC, "-mtriple=amdgcn--", *self.target.flags, "-asm-verbose=0", source,
                    "-start-before=post-RA-hazard-rec", "-o", "-"])
        # Nor has it counted the registers, so its .AMDGPU.config is left out.
        lines = [line.strip() for line in text.splitlines()
                 if not re.search(r"\.amd_amdgpu_isa|\.long", line)]
        if error := self.simulate_shader("\n".join(lines)):
            raise Failure(f"false alarm: {error}")
        remedies = [n for n, line in enumerate(lines) if REMEDY.match(line)]
        if not remedies:
            raise Failure("llc sees no hazard")
        for n in remedies:
            error = self.simulate_shader("\n".join([*lines[:n], weaken(lines[n]), *lines[n + 1:]]))
            if f"{self.title.split()[0]}:" not in error:
                raise Failure(f"with less than '{lines[n]}': {error or 'a clean run'}")

    def check_ir(self) -> None:
        self.settings.append("--ignore=erratum")
        source = self.folder / "piece.ll"
        source.write_text("\n".join(self.lines))
        triple = "amdgcn--" if "shader" in self.settings else TRIPLE
        lines = run([LLC, f"-mtriple={triple}", *self.target.flags, source, "-o", "-"]).splitlines()
        lines = [line for line in lines if ".amd_amdgpu_isa" not in line]
        if error := self.simulate("\n".join(lines), triple, "--synthetic=1"):
            raise Failure(f"false alarm: {error}")
        errors = [self.simulate("\n".join(lines[:n] + lines[n + 1:]), triple, "--synthetic=1")
                  for n, line in enumerate(lines) if line.startswith("\ts_wait")]
        if not any(f"wait on {self.title.split()[0]}" in error for error in errors):
            raise Failure(f"no deletion is blamed on the counter: {errors}")


def weaken(remedy: str) -> str:
    if states := re.fullmatch(r"s_nop ([1-9]\d*)", remedy):
        return f"s_nop {int(states[1]) - 1}"
    if "vdst:" in remedy and "param" in remedy:
        return re.sub(r"(?<=vdst:)\d+", lambda count: str(int(count[0]) + 1), remedy)
    return ""


def read_pieces(path: Path, folder: Path) -> Iterator[Piece]:
    text = re.sub(r"^(#.*)?\n", "", path.read_text(), flags=re.MULTILINE)
    for heads, body in re.findall(r"((?:^=== .*\n)+)((?:^[^=].*\n)*)", text, flags=re.MULTILINE):
        for title, processors, settings in re.findall(r"=== (.*) \[(.*)\](.*)", heads):
            for name in processors.split():
                yield Piece(title, Target(name), settings.split(), body.splitlines(), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("assembly", "mir", "ir"))
    parser.add_argument("file", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    pieces = list(read_pieces(options.file, options.folder))
    print(f"{len(pieces)} pieces")
    failed = not pieces
    for piece in pieces:
        try:
            getattr(piece, f"check_{options.mode}")()
        except Failure as error:
            print(f"{piece.title} on {piece.target.name}: {error}")
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
