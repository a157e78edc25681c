// clang and llc compile OpenCL through the plugin, to gfx-llc's code.
// DEFINE: %{clang} = clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 %s
// DEFINE: %{plugin} = %{build}/lib/gfxgen-plugin.so
// UNSUPPORTED: sanitizer
// RUN: %{clang} -fpass-plugin=%{plugin} -o %t.so
// RUN: python3 %S/Inputs/run_scale.py %t.so

// RUN: %{clang} -c -emit-llvm -o %t.bc
// RUN: gfx-llc %t.bc -filetype=obj -o %t.o
// RUN: %{clang} -fpass-plugin=%{plugin} -c -o - | cmp - %t.o
// RUN: llc %t.bc -mcpu=gfx1100 --load-pass-plugin=%{plugin} -filetype=obj -o - | cmp - %t.o
// RUN: gfx-llc %t.bc -o %t.s
// RUN: %{clang} -fpass-plugin=%{plugin} -S -o - | cmp - %t.s

// RUN: %{clang} -fpass-plugin=%{plugin} -c -o %t.o -Rpass-analysis=kernel-resource-usage 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// REMARK: plugin.cl:{{.*}} remark: Function Name: scale

// What gfxgen refuses is the host's error, or on request a warning.
// RUN: rm -f %t.o
// RUN: not %{clang} -DREFUSED -fpass-plugin=%{plugin} -c -o %t.o 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: test ! -e %t.o
// ERROR: error: gfxgen: bad module-level assembly: the section '.own' is in a group or linked to another, which is not supported{{$}}
// RUN: env GFXGEN_FALLBACK=1 %{clang} -DREFUSED -fpass-plugin=%{plugin} -c -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING
// RUN: %{clang} -DREFUSED -c -o - | cmp - %t.o
// WARNING: warning: gfxgen: bad module-level assembly: the section '.own' is in a group or linked to another, which is not supported; falling back to LLVM's code generator

// Other targets pass through.
// RUN: echo 'float f(float x) { return 2.5f * x; }' > %t.c
// RUN: clang -O2 -c %t.c -o %t.host.o
// RUN: clang -O2 -c %t.c -fpass-plugin=%{plugin} -o - | cmp - %t.host.o

// It holds no LLVM of its own.
// RUN: llvm-nm -C --undefined-only %{build}/lib/gfxgen/gfxgen-codegen.so | grep 'llvm::Module::'

#ifdef REFUSED
__asm__(".section .own,\"aG\",@progbits,own,comdat\n.byte 1\n.text");
#endif

kernel void scale(global float *data) {
  const uint lane = __builtin_amdgcn_workitem_id_x();
  data[lane] = data[lane] * 2.5f + 0.1f;
}
