import unittest

import gfxgen.triton
import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.language.extra import libdevice


@triton.jit
def affine(x, y, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.load(x + at, at < n) * 3.0 + 0.7, at < n)


@triton.jit
def waves(x, y, n, BLOCK: tl.constexpr):
    for start in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        at = start + tl.arange(0, BLOCK)
        value = tl.load(x + at, at < n, 0.0)
        tl.store(y + at, tl.sin(value) + tl.erf(value) * 0 + tl.log(value + 1), at < n)


@triton.jit
def product(x, y, n, BLOCK: tl.constexpr):
    """y = x xT, for x of BLOCK rows and n columns."""
    rows, total = tl.arange(0, BLOCK), tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, n, 16):
        columns = start + tl.arange(0, 16)
        left = tl.load(x + rows[:, None] * n + columns[None, :], columns[None, :] < n, 0.0)
        right = tl.load(x + rows[None, :] * n + columns[:, None], columns[:, None] < n, 0.0)
        total = tl.dot(left.to(tl.float16), right.to(tl.float16), total)
    tl.store(y + rows[:, None] * BLOCK + rows[None, :], total)


@triton.jit(noinline=True)
def halvings(value):
    if value <= 1:
        return 0
    count = 0
    while value > 1:
        value //= 2
        count += 1
    return count


@triton.jit
def branches(x, y, n, BLOCK: tl.constexpr):
    """Blocks that end early, a call, and a function that Triton expands itself."""
    at = tl.program_id(0)
    if at >= n:
        return
    value = tl.load(x + at)
    if value < 0:
        tl.atomic_add(y + n, 1.0)
        return
    tl.store(y + at, halvings(value.to(tl.int32)) + libdevice.fast_expf(value * 0))


def build(kernel, processor, block=256, **options):
    types = {"x": "*fp32", "y": "*fp32", "n": "i32", "BLOCK": "constexpr"}
    target = GPUTarget("hip", processor, 64 if processor.startswith("gfx9") else 32)
    return triton.compile(ASTSource(kernel, types, {"BLOCK": block}), target, options)


def is_llvms(kernel):
    return b"gpr_maximums" in kernel.asm["hsaco"]


class Switching(unittest.TestCase):
    def setUp(self):
        gfxgen.triton.enable()

    def test_one_cache_serves_both(self):
        ours = build(affine, "gfx942")
        gfxgen.triton.disable()
        stock = build(affine, "gfx942")
        gfxgen.triton.enable()
        self.assertEqual((is_llvms(ours), is_llvms(stock)), (False, True))
        self.assertEqual(build(affine, "gfx942").asm["hsaco"], ours.asm["hsaco"])
        self.assertEqual(ours.asm.keys(), stock.asm.keys())
        self.assertEqual(ours.metadata._replace(hash=""), stock.metadata._replace(hash=""))

    def test_options(self):
        self.assertRegex(build(affine, "gfx90a").asm["amdgcn"], "v_fma")
        self.assertNotRegex(build(affine, "gfx90a", enable_fp_fusion=False).asm["amdgcn"], "v_fma")
        self.assertIn("denorm_mode_32 0",
                      build(affine, "gfx90a", allow_flush_denorm=True).asm["amdgcn"])

    def test_llvms_optimiser_on_request(self):
        self.assertIn("@__ocml_sin_f32", build(waves, "gfx942").asm["llir"])
        gfxgen.triton.enable(llvm_optimiser=True)
        kernel = build(waves, "gfx942")
        self.assertNotIn("@__ocml_sin_f32", kernel.asm["llir"])
        self.assertFalse(is_llvms(kernel))

    def test_edited_assembly_is_what_runs(self):
        def hook(backend, stages, *_):
            made = stages["amdgcn"]  # 3.0 becomes 5.0.
            stages["amdgcn"] = lambda *given: made(*given).replace("0x40400000", "0x40a00000")

        with triton.knobs.runtime.scope():
            triton.knobs.runtime.add_stages_inspection_hook = hook
            kernel = build(affine, "gfx942", 512)
        x, y = np.arange(9, dtype=np.float32), np.zeros(9, np.float32)
        gfxgen.triton.run(kernel, 1, x, y, 9)
        np.testing.assert_allclose(y, 5 * x + 0.7, 1e-6)

    def test_library_functions(self):
        for processor in ("gfx942", "gfx1201"):
            x, y = np.linspace(0, 50, 1000, dtype=np.float32), np.zeros(1000, np.float32)
            gfxgen.triton.run(build(waves, processor), 3, x, y, 1000)
            np.testing.assert_allclose(y, np.sin(x) + np.log(x + 1), atol=1e-5)

    def test_control_flow(self):
        for processor in ("gfx950", "gfx1100"):
            x, y = np.array([1, -3, 8, 100, -1], np.float32), np.zeros(6, np.float32)
            gfxgen.triton.run(build(branches, processor, num_warps=1), 7, x, y, 5)
            np.testing.assert_array_equal(y, [1, 0, 4, 7, 0, 2])

    def test_matrix_product(self):
        x = np.random.default_rng(1).integers(-4, 5, (32, 70)).astype(np.float32)
        for processor in ("gfx90a", "gfx950", "gfx1100"):
            y = np.zeros((32, 32), np.float32)
            gfxgen.triton.run(build(product, processor, 32, num_warps=2), 1, x, y, 70)
            np.testing.assert_array_equal(y, x @ x.T)


unittest.main()
