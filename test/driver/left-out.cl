// What clang asks for and the object lacks gives a warning.
// RUN: clang --target=amdgcn-amd-amdhsa -nogpulib -c -emit-llvm %s -o - -g -fdebug-macro -ggnu-pubnames \
// RUN:   -gembed-source -frecord-command-line | gfx-llc -mcpu=gfx90a -o /dev/null 2>&1 | FileCheck %s
// RUN: clang --target=amdgcn-amd-amdhsa -nogpulib -c -emit-llvm %s -o - -g \
// RUN:   | gfx-llc -mcpu=gfx90a -o /dev/null 2>&1 | count 0

// CHECK: warning: macros are left out
// CHECK: warning: tables of public names are left out
// CHECK: warning: the texts of sources are left out
// CHECK: warning: the command line is not recorded
kernel void k(global int *p) { *p = 1; }
