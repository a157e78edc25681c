#!/usr/bin/env python3
"""Prints a shader for each kind of buffer and image intrinsic."""

F, H, N = "float %f", "half %h", "i32 %i"
G, K = "float %g", "half %k"
SAMPLED = "<8 x i32> %image, <4 x i32> %buffer, i1 false, i32 0, i32 0"
PLAIN = "<8 x i32> %image, i32 0, i32 0"
RAW = "<4 x i32> %buffer, i32 %offset, i32 64, i32 0"
INDEXED = f"<4 x i32> %buffer, {N}, i32 5000, i32 0"
VECTOR = "<4 x float>"

# The result, its bits, the intrinsic and its arguments.
CALLS = [
    (VECTOR, 128, "image.sample.3d", f"i32 15, {F}, {G}, float 0.5, {SAMPLED}"),
    ("<2 x float>", 64, "image.sample.c.b.o.2d", f"i32 5, {N}, {G}, {F}, {F}, {G}, {SAMPLED}"),
    ("float", 32, "image.sample.l.2d", f"i32 2, {F}, {G}, float 0.0, {SAMPLED}"),
    (VECTOR, 128, "image.sample.d.3d", f"i32 15, {', '.join([F, G, G] * 3)}, {SAMPLED}"),
    (VECTOR, 128, "image.sample.d.2d", f"i32 15, {', '.join([H, K] * 3)}, {SAMPLED}"),
    ("<4 x half>", 64, "image.sample.2d", f"i32 15, {H}, {K}, {SAMPLED}"),
    (VECTOR, 128, "image.gather4.lz.2d", f"i32 2, {F}, {G}, {SAMPLED}"),
    (VECTOR, 128, "image.load.mip.2d", f"i32 15, {N}, i32 3, i32 0, {PLAIN}"),
    ("<2 x float>", 64, "image.getresinfo.2d", f"i32 3, {N}, {PLAIN}"),
    ("void", 0, "image.store.2d", f"{F}, i32 1, {N}, i32 3, {PLAIN}"),
    ("i32", 32, "image.atomic.cmpswap.2d", f"i32 9, {N}, {N}, i32 3, {PLAIN}"),
    ("i16", 16, "raw.buffer.load", RAW),
    ("<4 x half>", 64, "raw.buffer.load", RAW),
    ("<3 x float>", 96, "struct.buffer.load", f"{INDEXED}, i32 0"),
    ("<2 x half>", 32, "struct.buffer.load.format", f"{INDEXED}, i32 0"),
    (VECTOR, 128, "struct.tbuffer.load", f"{INDEXED}, i32 22, i32 0"),
    ("{<3 x float>, i32}", 128, "struct.buffer.load.format", f"{INDEXED}, i32 0"),
    ("{i16, i32}", 64, "raw.buffer.load", RAW),
    ("void", 0, "raw.buffer.store", f"{H}, {RAW}"),
    ("void", 0, "raw.ptr.buffer.store", f"{F}, ptr addrspace(8) %made, i32 %offset, i32 0, i32 0"),
    ("i32", 32, "raw.buffer.atomic.umax", f"{N}, {RAW}"),
    ("i64", 64, "raw.buffer.atomic.cmpswap", f"i64 1, i64 2, {RAW}"),
    ("<8 x i32>", 256, "s.buffer.load", "<4 x i32> %buffer, i32 %offset, i32 0"),
    ("<3 x i32>", 96, "s.buffer.load", "<4 x i32> %buffer, i32 20, i32 0"),
]

print('target triple = "amdgcn--"')
for number, (result, bits, name, arguments) in enumerate(CALLS):
    words = max(1, (bits + 31) // 32)
    call = f"call {result} @llvm.amdgcn.{name}({arguments})"
    body = f"%r = {call}\n  %bits = bitcast {result} %r to i{bits}" if bits else \
        f"{call}\n  %bits = add i32 0, 0"
    if result.startswith("{"):
        data, size = result[1:].split(", ")[0], 16 if "i16" in result else bits - 32
        body = f"""%r = {call}
  %data = extractvalue {result} %r, 0
  %status = extractvalue {result} %r, 1
  %number = bitcast {data} %data to i{size}
  %long = zext i{size} %number to i{bits}
  %high = shl i{bits} %long, 32
  %low = zext i32 %status to i{bits}
  %bits = or i{bits} %high, %low"""
    widen = "zext" if bits % 32 else "bitcast"
    print(f"""
define amdgpu_vs <{words} x float> @"{name}.{number}"(<8 x i32> inreg %image,
    <4 x i32> inreg %buffer, ptr addrspace(1) inreg %base, i32 %i, float %f, float %g) {{
  %h = fptrunc float %f to half
  %k = fptrunc float %g to half
  %scaled = shl i32 %i, 5
  %offset = add i32 %scaled, 16
  %made = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %base, i16 0,
                                                              i64 65536, i32 159744)
  {body}
  %wide = {widen} i{bits or 32} %bits to i{32 * words}
  %out = bitcast i{32 * words} %wide to <{words} x float>
  ret <{words} x float> %out
}}""")
