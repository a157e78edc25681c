# The compiler. It links no LLVM library: a tool adds the static ones, and a
# plugin uses its host's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gfxgen-core STATIC ${sources})
add_dependencies(gfxgen-core gfxgen-tables)
target_include_directories(gfxgen-core PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_link_libraries(gfxgen-core PUBLIC gfxgen-options)
set_target_properties(gfxgen-core PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(GFXGEN_SANITIZE)
  target_compile_options(gfxgen-core PUBLIC
    -fsanitize=${GFXGEN_SANITIZE} -fno-sanitize-recover=all -O1 -gline-tables-only)
  target_link_options(gfxgen-core PUBLIC -fsanitize=${GFXGEN_SANITIZE})
endif()
# A new instruction recompiles every file, and these take most of that time.
target_precompile_headers(gfxgen-core PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsAMDGPU.h> <llvm/IR/Module.h>)
