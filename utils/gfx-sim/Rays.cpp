// Ray tracing, made up. Each result of a test or of a stack operation is a hash
// of all that the instruction reads.

#include "Machine.h"

using namespace llvm;

namespace gfxsim {
namespace {

struct RayForm : Form {
  /// Single registers, each with the bits that count.
  SmallVector<std::pair<Operand, U32>, 16> Inputs;
  SmallVector<Operand, 3> Results;
  U64 Controls = 0;
};

void execute(Wave &W, const Instruction &I) {
  if (!W.M.synthetic())
    return W.M.fault("unimplemented",
                     "ray tracing is simulated only with --synthetic");
  const auto &F = I.form<RayForm>();
  forEachLane(W.exec(), [&](unsigned Lane) {
    U64 Hash = F.Controls;
    for (auto [Input, Mask] : F.Inputs)
      Hash = mix(Hash, W.read(Input, Lane) & Mask);
    for (const Operand &Result : F.Results)
      for (unsigned N = 0; N < Result.Count; ++N)
        W.vector(Result.Reg + N)[Lane] = Hash = mix(Hash, N);
  });
  if (I.is(Ds))
    W.Waits.issue(I, Counter::Lds, Queue::Lds);
  else
    W.Waits.issue(I, Counter::Ray, Queue::Memory);
}

} // namespace

bool bindRays(Binder &B) {
  if (!B.Name.contains("_bvh"))
    return false;
  auto &F = B.makeForm<RayForm>();
  bool IsStack = B.Name.starts_with("ds_");
  B.I.Properties = IsStack ? Ds : Vmem | Image | RayTest;
  B.I.Execute = execute;
  F.Controls = B.S.number("offset") + B.S.has("a16");
  for (const Operand &Source :
       concat<const Operand>(B.S.AddressList, drop_begin(B.S.Operands))) {
    B.read(Source);
    for (unsigned N = 0; N < Source.Count; ++N)
      F.Inputs.emplace_back(Operand::registers(Source.Reg + N), ~0u);
  }
  F.Results.push_back(B.write(B.S[0]));
  if (IsStack) {
    F.Results.push_back(B.write(B.S[1]));
  } else if (B.S[0].Count > 4) {
    // These have an instance mask of 8 bits, and update origin and direction.
    F.Inputs[3].second = 0xff;
    F.Results.append(
        {B.write(B.S.AddressList[2]), B.write(B.S.AddressList[3])});
  }
  return true;
}

} // namespace gfxsim
