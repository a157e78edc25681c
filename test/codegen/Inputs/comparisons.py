"""Prints kernels that branch on every relation of every type, to either side."""

from itertools import product

INTEGER = ("icmp", "eq ne slt sle sgt sge ult ule ugt uge", ["-5", "0", "7"])
FLOAT = ("fcmp", "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge", ["-1.5", "2", "nan"])
TYPES = {"i32": ("i32", INTEGER), "i64": ("i64", INTEGER),
         "float": ("f32", FLOAT), "double": ("f64", FLOAT)}

print('target triple = "amdgcn-amd-amdhsa"')
for kind, (name, (compare, relations, values)) in TYPES.items():
    lefts, rights = zip(*product(values, repeat=2), strict=True)
    tests = list(product(relations.split(), (False, True)))
    print(f"""
; LAUNCH: on_{name} grid=1 block={len(lefts)}
; IN: {name} {" ".join(lefts)}
; IN: {name} {" ".join(rights)}
; INOUT: i32 0*{len(lefts) * len(tests)} -> host*{len(lefts) * len(tests)}
define amdgpu_kernel void @on_{name}(ptr addrspace(1) %as, ptr addrspace(1) %bs,
                                     ptr addrspace(1) %out) {{
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %a.at = getelementptr {kind}, ptr addrspace(1) %as, i32 %lane
  %b.at = getelementptr {kind}, ptr addrspace(1) %bs, i32 %lane""")
    for index, (relation, is_negated) in enumerate(tests):
        sides = [f"label %then{index}", f"label %join{index}"]
        print(f"""\
  %a{index} = load volatile {kind}, ptr addrspace(1) %a.at
  %b{index} = load volatile {kind}, ptr addrspace(1) %b.at
  %is{index} = {compare} {relation} {kind} %a{index}, %b{index}
  br i1 %is{index}, {sides[is_negated]}, {sides[not is_negated]}
then{index}:
  %at{index} = getelementptr [{len(tests)} x i32], ptr addrspace(1) %out, i32 %lane, i32 {index}
  store i32 1, ptr addrspace(1) %at{index}
  br label %join{index}
join{index}:""")
    print("  store volatile i32 0, ptr addrspace(1) %as\n  ret void\n}")
