// Reads the few metadata fields that a launch needs, in one pass over the note.

#include "CodeObject.h"

#include "llvm/BinaryFormat/MsgPackReader.h"

using namespace llvm;

namespace gfxsim {
namespace {

/// A cursor that, once it has met damage, yields nothing more.
class Cursor {
public:
  explicit Cursor(StringRef Note) : Reader(Note) {}
  bool damaged() const { return Damaged; }

  U64 number() { return numberIn(next()); }

  U64 numberIn(const msgpack::Object &Value) {
    Damaged |=
        Value.Kind != msgpack::Type::UInt && Value.Kind != msgpack::Type::Int;
    return Damaged ? 0 : Value.UInt;
  }

  std::string text() {
    msgpack::Object Value = next();
    Damaged |= Value.Kind != msgpack::Type::String;
    return Damaged ? "" : Value.Raw.str();
  }

  /// Visit consumes one element or map entry each time.
  template <class Fn> void each(msgpack::Type Kind, Fn Visit) {
    msgpack::Object Value = next();
    Damaged |= Value.Kind != Kind;
    for (size_t N = 0; !Damaged && N < Value.Length; ++N)
      Visit();
  }

  template <class Fn> void elements(Fn Visit) {
    each(msgpack::Type::Array, Visit);
  }

  template <class Fn> void fields(Fn Visit) {
    each(msgpack::Type::Map, [&] { Visit(text()); });
  }

  void skip() {
    for (U64 Left = 1; Left && !Damaged; --Left) {
      msgpack::Object Value = next();
      if (Value.Kind == msgpack::Type::Array)
        Left += Value.Length;
      else if (Value.Kind == msgpack::Type::Map)
        Left += 2 * Value.Length;
    }
  }

private:
  msgpack::Reader Reader;
  bool Damaged = false;

  msgpack::Object next() {
    msgpack::Object Value;
    if (!Damaged && !expectedToOptional(Reader.read(Value)).value_or(false))
      Damaged = true;
    return Damaged ? msgpack::Object() : Value;
  }
};

ArgumentInfo readArgument(Cursor &In) {
  ArgumentInfo Argument;
  In.fields([&](StringRef Key) {
    if (Key == ".value_kind")
      Argument.Kind = In.text();
    else if (Key == ".type_name")
      Argument.TypeName = In.text();
    else if (Key == ".offset")
      Argument.Offset = In.number();
    else if (Key == ".size")
      Argument.Size = In.number();
    else if (Key == ".pointee_align")
      Argument.PointeeAlign = In.number();
    else
      In.skip();
  });
  return Argument;
}

KernelInfo readKernel(Cursor &In) {
  KernelInfo Kernel;
  In.fields([&](StringRef Key) {
    if (Key == ".name")
      Kernel.Name = In.text();
    else if (Key == ".symbol")
      Kernel.DescriptorSymbol = In.text();
    else if (Key == ".kernarg_segment_size")
      Kernel.KernargBytes = In.number();
    else if (Key == ".max_flat_workgroup_size")
      Kernel.MaxGroupSize = In.number();
    else if (Key == ".args")
      In.elements([&] { Kernel.Arguments.push_back(readArgument(In)); });
    else if (Key == ".reqd_workgroup_size")
      In.elements([&, Axis = 0]() mutable {
        Kernel.RequiredGroupSize[Axis++ % 3] = In.number();
      });
    else
      In.skip();
  });
  return Kernel;
}

void readPipeline(Cursor &In, CodeObject &Object) {
  In.fields([&](StringRef Key) {
    if (Key != ".registers")
      return In.skip();
    In.each(msgpack::Type::Map, [&] {
      U32 Address = In.number() * 4;
      Object.ShaderRegisters.back()[Address] = In.number();
    });
  });
}

} // namespace

Error readMetadata(StringRef Note, CodeObject &Object) {
  Cursor In(Note);
  In.fields([&](StringRef Key) {
    if (Key == "amdhsa.kernels")
      In.elements([&] { Object.Kernels.push_back(readKernel(In)); });
    else if (Key == "amdpal.pipelines")
      In.elements([&] { readPipeline(In, Object); });
    else
      In.skip();
  });
  return In.damaged() ? failure("the metadata note is damaged")
                      : Error::success();
}

} // namespace gfxsim
