// Comparisons of the vector unit. The result has a bit for each active lane that
// meets the relation, and zero for every other lane.

class ComparesAs<string kind, string relation, string type> {
  Instruction Record = !cast<Instruction>("V_" # kind # "_" # relation # "_" # type);
}
multiclass MirrorRelations<string type, list<list<string>> pairs> {
  foreach kind = ["CMP"] # !if(!eq(!substr(type, 1), "16"), []<string>, ["CMPX"]) in
    foreach pair = pairs in
      def : Mirrors<ComparesAs<kind, pair[0], type>.Record, ComparesAs<kind, pair[1], type>.Record>;
}

defvar IntegerRelations = ["LT", "EQ", "LE", "GT", "NE", "GE"];

// The numbers are those of "less than" in gfx9, gfx10 and gfx11. gfx10 keeps the
// relations of halves from "unordered" on `gap` places further.
multiclass Comparisons<DataType type, list<string> relations, int gfx9, int gfx10, int gfx11,
                       int gap = 0> {
  foreach i = !range(relations) in
    def V_CMP_#relations[i]#_#NAME : VCMP<[type, type],
        [GFX9<!add(gfx9, i)>, GFX10<!add(gfx10, i, !if(!ge(i, 7), gap, 0))>, GFX11<!add(gfx11, i)>]>;
}

// Each also has a form that switches off the other lanes. Before gfx10.3 that
// costs more in wait states than it saves.
multiclass WideComparisons<DataType type, list<string> relations, int gfx9, int gfx10, int gfx11> {
  defm NAME : Comparisons<type, relations, gfx9, gfx10, gfx11>;
  foreach i = !range(relations) in
    def V_CMPX_#relations[i]#_#NAME : Vector<Vopcx, [], VectorSources<[type, type]>.List,
        [GFX103<!add(gfx10, i, 0x10)>, GFX11<!add(gfx11, i, 0x80)>]> {
      let Writes = [UsesExec];
    }
}

defm I16 : Comparisons<B16, IntegerRelations, 0xa1, 0x89, 0x31>;
defm U16 : Comparisons<B16, IntegerRelations, 0xa9, 0xa9, 0x39>;
defm F16 : Comparisons<F16, FloatRelations, 0x21, 0xc9, 0x01, gap = 0x18>;
defm I32 : WideComparisons<B32, IntegerRelations, 0xc1, 0x81, 0x41>;
defm U32 : WideComparisons<B32, IntegerRelations, 0xc9, 0xc1, 0x49>;
defm I64 : WideComparisons<B64, IntegerRelations, 0xe1, 0xa1, 0x51>;
defm U64 : WideComparisons<B64, IntegerRelations, 0xe9, 0xe1, 0x59>;
defm F32 : WideComparisons<F32, FloatRelations, 0x41, 0x01, 0x11>;
defm F64 : WideComparisons<F64, FloatRelations, 0x61, 0x21, 0x21>;

// A list's relations are opposite to those as far from its other end.
multiclass Narrowings<string type, list<string> relations> {
  foreach i = !range(relations) in
    def : NarrowsExec<ComparesAs<"CMP", relations[i], type>.Record, ComparesAs<"CMPX", relations[i], type>.Record,
                      ComparesAs<"CMPX", relations[!sub(!size(relations), !add(i, 1))], type>.Record>;
}
foreach type = ["I32", "U32", "I64", "U64"] in
  defm : Narrowings<type, IntegerRelations>;
foreach type = ["F32", "F64"] in
  defm : Narrowings<type, FloatRelations>;

foreach type = ["I16", "U16", "I32", "U32", "I64", "U64"] in
  defm : MirrorRelations<type, [["LT", "GT"], ["LE", "GE"], ["EQ", "EQ"], ["NE", "NE"]]>;
foreach type = ["F16", "F32", "F64"] in
  defm : MirrorRelations<type, [["LT", "GT"], ["LE", "GE"], ["NLT", "NGT"], ["NLE", "NGE"],
                                ["EQ", "EQ"], ["NEQ", "NEQ"], ["LG", "LG"], ["NLG", "NLG"],
                                ["O", "O"], ["U", "U"]]>;

// The second source is a set of classes, as llvm.is.fpclass takes it.
def V_CMP_CLASS_F16 : VCMP<[F16, B16], [GFX9<0x14>, GFX10<0x8f>, GFX11<0x7d>]>;
def V_CMP_CLASS_F32 : VCMP<[F32, B32], [GFX9<0x10>, GFX10<0x88>, GFX11<0x7e>]>;
def V_CMP_CLASS_F64 : VCMP<[F64, B32], [GFX9<0x12>, GFX10<0xa8>, GFX11<0x7f>]>;
