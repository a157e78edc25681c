add_library(gfx-sim-core STATIC
  Atomics.cpp
  Barriers.cpp
  Calls.cpp
  CodeObject.cpp
  Control.cpp
  CrossLane.cpp
  Decoder.cpp
  Dispatch.cpp
  GdsCounters.cpp
  Graphics.cpp
  Hazards.cpp
  HazardsGcn.cpp
  HazardsRdna.cpp
  Image.cpp
  Instruction.cpp
  Lds.cpp
  Machine.cpp
  Matrix.cpp
  Memory.cpp
  Metadata.cpp
  Numbers.cpp
  Processor.cpp
  Rays.cpp
  Restrictions.cpp
  Scalar.cpp
  ScalarMemory.cpp
  ScaledConvert.cpp
  Shader.cpp
  Statement.cpp
  Synthetic.cpp
  TableLookup.cpp
  Tensor.cpp
  Timing.cpp
  Transfer.cpp
  Transpose.cpp
  VectorBind.cpp
  VectorConvert.cpp
  VectorExecute.cpp
  VectorFloat.cpp
  VectorInteger.cpp
  VectorMemory.cpp
  VgprMsb.cpp
  Waits.cpp)
target_include_directories(gfx-sim-core INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
# A product and a sum that the host fused would not be the GPU's.
target_compile_options(gfx-sim-core PRIVATE -ffp-contract=off -fno-math-errno)
target_link_libraries(gfx-sim-core PUBLIC gfxgen-options
  LLVMAMDGPUDisassembler LLVMAMDGPUDesc LLVMAMDGPUInfo LLVMObject)

add_executable(gfx-sim main.cpp)
target_link_libraries(gfx-sim PRIVATE gfx-sim-core)
# Tests start the tool thousands of times. Relocating LLVM's tables and loading
# libraries that it never calls would take longer than most runs.
target_link_options(gfx-sim PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--as-needed)
