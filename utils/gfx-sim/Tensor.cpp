// gfx125x's tensor data mover, which copies a tile of up to five dimensions
// between memory and LDS (CDNA5 10.11). The fields that the manual leaves
// unclear are read as AMD's emulator rocjitsu reads them.

#include "Transfer.h"

using namespace llvm;

namespace gfxsim {
namespace {

constexpr unsigned MaxRank = 5;
using Coordinates = std::array<U64, MaxRank>;

struct TensorForm : Form {
  /// The descriptor's four groups of SGPRs. An absent one reads as zeros.
  std::array<Operand, 4> Groups;
};

/// Sizes, strides and steps count elements.
struct Descriptor {
  bool IsNull;
  U64 GlobalAddress;
  U32 LdsAddress, ElementBytes;
  Coordinates Tensor, Tile, Stride;
  /// In gather mode, the tensor's row for each of the tile's.
  SmallVector<U32, 16> Rows;
  U64 Iterations = 1, GlobalStep = 0, LdsStep = 0;
  U32 PadEveryBytes, PadBytes = 0;
  std::optional<U32> BarrierAddress;

  Descriptor(const Wave &W, const TensorForm &F);
};

Descriptor::Descriptor(const Wave &W, const TensorForm &F) {
  const auto Bits = [&](unsigned Group, unsigned First, unsigned Count) -> U64 {
    const Operand &Op = F.Groups[Group];
    return Op ? field(W.pair(Op.Reg + First / 32), First % 32, Count) : 0;
  };
  IsNull = !Bits(0, 0, 2);
  LdsAddress = Bits(0, 32, 32);
  GlobalAddress = Bits(0, 64, 57);
  ElementBytes = 1 << Bits(1, 16, 2);
  if (Bits(1, 18, 1))
    BarrierAddress = 8 * Bits(1, 32, 16);
  PadEveryBytes = 8 << Bits(1, 22, 3);
  if (Bits(1, 20, 1))
    PadBytes = 4 * (Bits(1, 25, 7) + 1);
  Tensor = {Bits(1, 48, 32), Bits(1, 80, 32), Bits(2, 0, 32), Bits(2, 32, 32),
            Bits(3, 48, 32)};
  Tile = {Bits(1, 112, 16), Bits(1, 128, 16), Bits(1, 144, 16),
          Bits(2, 112, 16), Bits(3, 80, 16)};
  Stride = {1, Bits(1, 160, 48), Bits(1, 208, 48), Bits(2, 64, 48),
            Bits(3, 0, 48)};

  const bool Gathers = Bits(0, 31, 1);
  if (Gathers) {
    const unsigned Width = Bits(0, 30, 1) ? 32 : 16;
    for (unsigned At = 0; At < 256 && Rows.size() < Tile[1]; At += Width)
      Rows.push_back(Bits(2 + At / 128, At % 128, Width));
    Tile = {Rows.empty() ? 0 : Tile[0], Rows.size()};
  } else if (Bits(1, 19, 1)) {
    // Iteration takes over the fourth dimension's fields.
    Iterations = Tile[3] + 1;
    LdsStep = Tensor[3];
    GlobalStep = Stride[3];
    Tile[3] = Tile[4] = 0;
  }
  // A dimension is unused if the tile has no size in it.
  for (unsigned Axis = 1; Axis < MaxRank; ++Axis)
    if (!Tile[Axis]) {
      Tile[Axis] = Tensor[Axis] = 1;
      Stride[Axis] = 0;
    }
}

/// Where in the tensor an iteration starts.
Coordinates originOf(const Descriptor &D, U64 Iteration) {
  Coordinates Origin = {};
  U64 Rest = Iteration * D.GlobalStep;
  for (unsigned Axis = MaxRank; Axis--;)
    if (D.Stride[Axis]) {
      Origin[Axis] = Rest / D.Stride[Axis];
      Rest %= D.Stride[Axis];
    }
  return Origin;
}

/// The address of a tile's Nth element, unless it lies beyond the tensor.
std::optional<U64> globalAddress(const Descriptor &D, const Coordinates &Origin,
                                 U64 N) {
  U64 Offset = 0;
  for (unsigned Axis = 0; Axis < MaxRank; N /= D.Tile[Axis++]) {
    U64 Index = N % D.Tile[Axis];
    Index = Axis == 1 && !D.Rows.empty() ? D.Rows[Index] : Origin[Axis] + Index;
    if (Index >= D.Tensor[Axis])
      return std::nullopt;
    Offset += Index * D.Stride[Axis];
  }
  return D.GlobalAddress + Offset * D.ElementBytes;
}

void copyElement(Wave &W, const Descriptor &D, bool IsStore,
                 std::optional<U64> Global, U64 InLds) {
  U64 Value = 0, Offset = InLds * D.ElementBytes;
  if (IsStore && Global) {
    loadBytes(W, 0, {Space::Lds, D.LdsAddress + Offset}, &Value,
              D.ElementBytes);
    storeBytes(W, 0, {Space::Global, *Global}, &Value, D.ElementBytes);
  } else if (!IsStore) {
    if (Global)
      loadBytes(W, 0, {Space::Global, *Global}, &Value, D.ElementBytes);
    Offset += Offset / D.PadEveryBytes * D.PadBytes;
    storeBytes(W, 0, {Space::Lds, D.LdsAddress + Offset}, &Value,
               D.ElementBytes);
  }
}

void copyTile(Wave &W, const Descriptor &D, bool IsStore) {
  U64 Elements = 1;
  for (U64 Size : D.Tile)
    Elements = SaturatingMultiply(Elements, Size);
  if (SaturatingMultiply(Elements, D.Iterations) > W.M.Cpu.maxLdsBytes())
    return W.M.fault("lds-limit", "the tile is larger than any LDS");
  for (U64 Iteration = 0; Iteration < D.Iterations; ++Iteration) {
    const Coordinates Origin = originOf(D, Iteration);
    for (U64 N = 0; N < Elements && !W.M.stopped(); ++N)
      copyElement(W, D, IsStore, globalAddress(D, Origin, N),
                  Iteration * D.LdsStep + N);
  }
}

/// EXEC does not matter.
void execute(Wave &W, const Instruction &I) {
  W.LoadsIntoLds = true;
  if (const Descriptor D(W, I.form<TensorForm>()); !D.IsNull) {
    copyTile(W, D, I.is(Stores));
    if (D.BarrierAddress)
      arriveAfterCopies(W, 0, *D.BarrierAddress);
  }
  W.Waits.issue(I, Counter::Tensor, Queue::Tensor);
}

} // namespace

bool bindTensor(Binder &B) {
  if (!B.Name.starts_with("tensor_"))
    return false;
  B.I.Properties = TensorCopy | (B.Name.contains("store") ? Stores : 0);
  B.I.Execute = execute;
  for (auto [N, Group] : enumerate(B.makeForm<TensorForm>().Groups))
    Group = B.read(B.S[N]);
  return true;
}

} // namespace gfxsim
