#include "Import/Symbols.h"

using namespace llvm;

namespace gfxgen {

Ref SymbolLowering::addressOf(const GlobalValue &Global) {
  const unsigned Space = Global.getAddressSpace();
  auto Symbol = [&](SymbolPart Part) {
    auto &Symbols = G.Symbols;
    auto [Entry, IsNew] =
        SymbolIndices.try_emplace({&Global, Part}, Symbols.size());
    if (IsNew)
      Symbols.push_back({symbolOf(Global), Part});
    return Entry->second;
  };
  const auto *Variable = dyn_cast<GlobalVariable>(&Global);
  // Only address 0 is aligned to the size of LDS.
  if (Space == addrspace::Lds && Variable && Module.isLoaderPlaced(*Variable) &&
      Variable->getAlign().valueOrOne() >= Machine.limits().LdsBytes)
    return B.constant(0);
  if ((Space == addrspace::Lds || Space == addrspace::Region) && Variable)
    return Module.isLoaderPlaced(*Variable)
               ? B.add(Op::symbol, 1, {}, Symbol(SymbolPart::Abs32Lo))
               : B.constant(Module.ldsAddress(*Variable, Source));
  if ((Space != addrspace::Flat && Space != addrspace::Global &&
       Space != addrspace::Constant && Space != addrspace::Constant32) ||
      Global.isThreadLocal())
    return refuse("the global '" + Global.getName() + "' " +
                      (Global.isThreadLocal()
                           ? Twine("is thread-local")
                           : "is in address space " + Twine(Space)) +
                      ", which is not supported",
                  Global.getType())[0];
  Ref Pointer;
  if (!Global.hasExternalWeakLinkage() &&
      (Global.hasLocalLinkage() || !Global.hasDefaultVisibility() ||
       Global.isDSOLocal())) {
    Pointer = B.add(Op::symbol, 2, {}, Symbol(SymbolPart::Rel32Lo));
    if (Variable)
      G[Pointer].Known.TrailingZeros = Log2(Variable->getAlign().valueOrOne());
  } else if (G.Info.Loader == Platform::Mesa ||
             G.Info.Loader == Platform::Pal) {
    // These loaders make no GOT, and patch the code itself.
    Pointer = B.tuple({B.add(Op::symbol, 1, {}, Symbol(SymbolPart::Abs32Lo)),
                       B.add(Op::symbol, 1, {}, Symbol(SymbolPart::Abs32Hi))});
  } else {
    Ref Entry = B.add(Op::symbol, 2, {}, Symbol(SymbolPart::GotLo));
    Pointer = B.tuple(Memory.loadWords(
        Memory.locate(Entry, addrspace::Constant, Align(8)), 8));
  }
  return Space == addrspace::Constant32 ? B.word(Pointer, 0) : Pointer;
}

} // namespace gfxgen
