#include "Emitter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfxgen::gen {

std::vector<const Emitter *> &Emitter::all() {
  static std::vector<const Emitter *> Registered;
  return Registered;
}

unsigned Table::add(ArrayRef<std::string> Run) {
  if (Run.empty())
    return 0;
  auto [Entry, IsNew] = Known.try_emplace(join(Run, ","), Size);
  if (IsNew) {
    Text += Entry->getKey();
    Text += ",\n";
    Size += Run.size();
  }
  return Entry->second;
}

void Table::write(raw_ostream &OS, StringRef Declaration) const {
  OS << "const " << Declaration << "[] = {\n"
     << (Size ? Text : "{}") << "};\n\n";
}

} // namespace gfxgen::gen
