# The copy of the compiler that counts, and its training run. The counts are
# taken after the first inlining, so it is optimised as the compiler itself is.
cmake_minimum_required(VERSION 3.25)
project(gfxgen-profile LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
find_package(LLVM REQUIRED CONFIG)
include(${root}/utils/cmake/PrivateLLVM.cmake)

file(GLOB_RECURSE sources ${root}/lib/*.cpp)
add_executable(train Train.cpp ${sources})
target_include_directories(train PRIVATE ${root}/lib ${GFXGEN_BUILD}/include ${LLVM_INCLUDE_DIRS})
target_compile_definitions(train PRIVATE NDEBUG GFXGEN_ASSEMBLER=1 GFXGEN_VERSION="")
target_compile_options(train PRIVATE -w -fno-exceptions -fprofile-generate -fpch-instantiate-templates)
target_precompile_headers(train PRIVATE <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/IntrinsicsAMDGPU.h> <llvm/IR/Module.h> <Graph/Builder.h> <Machine/Function.h>)
target_link_options(train PRIVATE -fprofile-generate -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
target_link_libraries(train PRIVATE gfxgen-private-llvm)

# The benchmark's kernels give the proportions, and the tests reach the rest.
include(${root}/bench/Kernels.cmake)
foreach(subject atomics calls codegen matrix prepare)
  file(GLOB files ${root}/test/${subject}/*.ll)
  list(APPEND tests ${files})
endforeach()
# The only shaders are small tests, so they count many times.
file(GLOB shaders ${root}/test/graphics/*.ll)
foreach(round RANGE 20)
  list(APPEND tests ${shaders})
endforeach()
add_custom_target(profile ALL
  COMMAND ${CMAKE_COMMAND} -E env LLVM_PROFILE_FILE=gfxgen.profraw $<TARGET_FILE:train> ${kernels} ${tests}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-profdata merge gfxgen.profraw -o gfxgen.profdata
  DEPENDS ${kernels}
  VERBATIM)
