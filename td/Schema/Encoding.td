// The classes that describe bit layouts and assembly syntax.

// Text that is printed when the bits `Tested` of a value lie in [Min, Max].
// "{}" stands for the bits `Shown` plus `Add` in decimal, "{x}" in hexadecimal,
// and "{8}" in eight hexadecimal digits alone.
class Piece<string text, int min, int max, int tested = -1, int shown = tested,
            int add = 0> {
  string Text = text;
  int Min = min;
  int Max = max;
  int Tested = tested;
  int Shown = shown;
  int Add = add;
}

// How a number is printed: the pieces that apply, or else `Otherwise`.
class Format<list<Piece> pieces, string separator = " ", string otherwise = ""> {
  list<Piece> Pieces = pieces;
  string Separator = separator;
  string Otherwise = otherwise;
  bit IsClosed = false;
}

// A format whose pieces list the legal values.
class Choices<list<Piece> pieces> : Format<pieces, ""> {
  let IsClosed = true;
}

class Always<string text> : Format<[], "", text>;
class UnlessZero<string text> : Format<[Piece<"", 0, 0>], "", text>;
// A name for each value from 0 on; other values print as `otherwise`.
class Names<list<string> names, string otherwise = "{}">
    : Format<!foreach(i, !range(names), Piece<names[i], i, i>), "", otherwise>;

def Silent : Always<"">;
def Decimal : Always<"{}">;
def Hexadecimal : Always<"{x}">;

// A part of an encoding. Parts are listed in the order of the assembly syntax.
class Part;

// The parts `yes` where all of `when` hold and none of `unless`, otherwise `no`.
class If<list<Condition> when, list<Part> yes, list<Part> no = [],
         list<Condition> unless = []> : Part {
  list<Condition> When = when;
  list<Condition> Unless = unless;
  list<Part> Yes = yes;
  list<Part> No = no;
}

// `Width` bits from bit `Lo` on, which hold a value less its low `Shift` bits.
// A field for a role that the instruction lacks holds `Unused`.
class Field<string kind, int lo, int width> : Part {
  string Kind = kind;
  int Lo = lo;
  int Width = width;
  int Shift = 0;
  Role Of = ?;
  list<OperandClass> Accepts = []; // Empty for no restriction.
  int Size = -1;                   // Of the operand, where its type leaves it open.
  Role SameAs = ?;
  int Page = -1;                   // As in the role, if the field names a register.
  int Value = 0;
  int Unused = 0;
  // Or Positional (after a comma), Named (after a space), Listed (in a list of
  // modifier bits), Grouped (in a list of registers) or Joined (to the field before).
  string Layout = "Hidden";
  Format Text = Silent;
}

class Const<int lo, int width, int value> : Field<"Constant", lo, width> {
  let Value = value;
}

// The instruction's number, less the encoding's `Origin`.
class Op<int lo, int width, int shift = 0> : Field<"Opcode", lo, width> {
  let Shift = shift;
}

// The code of a register or a constant.
class Code<Role role, int lo, int width, list<OperandClass> accepts,
           int shift = 0, int size = -1, int unused = 0>
    : Field<"Code", lo, width> {
  let Of = role;
  let Accepts = accepts;
  let Shift = shift;
  let Size = size;
  let Unused = unused;
  let Page = !if(width, role.Page, -1);
  let Layout = "Positional";
}

// The same for an operand that may be absent, and is then `none` and `text`.
class Maybe<Role role, int lo, int width, list<OperandClass> accepts, int none,
            string text, int shift = 0, int size = -1>
    : Code<role, lo, width, accepts # [Absent], shift, size, none> {
  let Value = none;
  let Text = Always<text>;
}

// An operand that is printed but takes no bits.
class Implied<Role role, OperandClass what> : Code<role, 0, 0, [what]>;

// Limits what an operand may be, with neither bits nor text.
class Only<Role role, list<OperandClass> accepts> : Code<role, 0, 0, accepts> {
  let Layout = "Hidden";
}

// An operand whose field, listed earlier, has the page of another role.
class PagedAs<Role role, Role other> : Only<role, []> {
  let Page = other.Page;
}

// An operand that is neither printed nor encoded.
class Unprinted<Role role, OperandClass what> : Only<role, [what]> {
  let Value = 1;
}

// A source that is read from the register of a result.
class Same<Role role, Role result, OperandClass what> : Only<role, [what]> {
  let SameAs = result;
}

class Number<string kind, Role role, int lo, int width, Format text,
             string layout, OperandClass what> : Field<kind, lo, width> {
  let Of = role;
  let Accepts = [what];
  let Text = text;
  let Layout = layout;
}
class Unsigned<Role role, int lo, int width, Format text,
               string layout = "Named", OperandClass what = Bits>
    : Number<"Unsigned", role, lo, width, text, layout, what>;
class Signed<Role role, int lo, int width, Format text, string layout = "Named",
             OperandClass what = Bits>
    : Number<"Signed", role, lo, width, text, layout, what>;

// Some bits of a number that lies in pieces. The highest piece has the text.
class Slice<Role role, int lo, int width, int shift, Format text = Silent,
            string layout = !if(!eq(text, Silent), "Hidden", "Named")>
    : Unsigned<role, lo, width, text, layout> {
  let Shift = shift;
}

// The distance to a block, in dwords from the next instruction.
class Distance<Role role, int lo, int width>
    : Number<"Distance", role, lo, width, Silent, "Positional", Label>;

// A bit that tells something about an operand.
class Test<string kind, Role role, int lo, string text = "">
    : Field<kind, lo, 1> {
  let Of = role;
  let Text = UnlessZero<text>;
  let Layout = !if(!empty(text), "Hidden", "Named");
}
class IsAgpr<Role role, int lo> : Test<"IsAgpr", role, lo>;
class IsScalar<Role role, int lo> : Test<"IsScalar", role, lo>;
class IsPresent<Role role, int lo, string text = "">
    : Test<"IsPresent", role, lo, text>;
class IsOneOf<Role role, list<int> values, int lo, string text>
    : Test<"IsOneOf", role, lo, text> {
  let Accepts = [Bits];
  let Value = !foldl(0, values, set, value, !or(set, !shl(1, value)));
}

// The bit of a modifier. It is printed around its operand or, given a name, in
// a list with its neighbours of that name.
class Has<Role role, Modifier modifier, int lo, string name = "">
    : Field<"Has", lo, 1> {
  let Of = role;
  let Value = modifier.Mask;
  let Text = Always<name>;
  let Layout = !if(!empty(name), "Hidden", "Listed");
}
class Lacks<Role role, Modifier modifier, int lo, string name>
    : Has<role, modifier, lo, name> {
  let Kind = "Lacks";
  let Unused = 1;
}

// Which bytes of an operand count: 0 to 3 the bytes, 4 and 5 the words, 6 all.
class Selection<Role role, int lo, Format text> : Field<"Selection", lo, 3> {
  let Of = role;
  let Value = SelectMask.Mask;
  let Text = text;
  let Layout = "Named";
}

// Adjacent bits of `Inst::Flags`. With a `Width`, it holds only the lowest, and its text sees all.
class Flags<Flag flag, int lo, Format text> : Field<"Flags", lo, 0> {
  let Value = flag.Mask;
  let Text = text;
  let Layout = "Named";
}
class Bit<Flag flag, int lo, string text> : Flags<flag, lo, UnlessZero<text>>;

// Text with no bits behind it.
class Word<string text, string layout = "Named"> : Field<"Text", 0, 0> {
  let Text = Always<text>;
  let Layout = layout;
}

// A layout for the instructions of a family with numbers in [First, Last]. It
// serves those for whose every operand it has a place.
class Encoding<Family family, int bytes, list<Part> parts> : Amendable {
  Family For = family;
  int Bytes = bytes;
  list<Part> Parts = parts;
  list<Condition> When = [];
  list<Condition> Unless = [];
  int First = 0;
  int Last = 0x3ff;
  int Origin = First; // The number whose opcode is 0.
  string Suffix = "";
  // Takes the place of the instructions' own prefix. They may then share their bits
  // with the instructions that are spelt so anyway.
  string Prefix = "";
  // What the passes may ask of an instruction is what its general encodings
  // take. The others are the encoder's choice.
  bit IsGeneral = true;
  bit NamesHalves = false; // 16-bit registers are written v0.l and v0.h.
  string Slot = "";        // "X" or "Y" for one half of a dual instruction.
}
