// What the HSA runtime is told about a kernel's source (AMDGPUUsage, "Code
// Object Metadata"). What is empty or zero is left out.

#ifndef GFXGEN_MACHINE_KERNELMETADATA_H
#define GFXGEN_MACHINE_KERNELMETADATA_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <string>
#include <vector>

namespace gfxgen {

struct KernelArgument {
  llvm::StringRef Kind;
  uint32_t Offset, Size;
  llvm::StringRef Name, TypeName, AddressSpace, Access, ActualAccess;
  llvm::StringRef Qualifiers; ///< As "const restrict".
  uint64_t PointeeAlignment = 0;
};

struct KernelMetadata {
  std::vector<KernelArgument> Arguments; ///< The hidden ones too.
  llvm::StringRef Kind;
  std::string TypeHint;
  llvm::SmallVector<uint64_t, 3> RequiredSize, SizeHint, ClusterSize;
  std::array<unsigned, 3> MaxGroups{};
  bool HasUniformGroups = false;
};

} // namespace gfxgen

#endif
