# The compiler, as one library for each folder. It links no LLVM library: a tool
# adds the static ones, and a plugin uses its host's.
add_library(gfxgen-lib-options INTERFACE)
target_include_directories(gfxgen-lib-options INTERFACE
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include)
target_link_libraries(gfxgen-lib-options INTERFACE gfxgen-options)
if(GFXGEN_SANITIZE)
  target_compile_options(gfxgen-lib-options INTERFACE
    -fsanitize=${GFXGEN_SANITIZE} -fno-sanitize-recover=all -O1 -gline-tables-only -UNDEBUG)
  target_link_options(gfxgen-lib-options INTERFACE -fsanitize=${GFXGEN_SANITIZE})
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Writes a twin of each header of a folder that only raises an error. A layer
# that must not see the folder finds the twins first, also through other headers.
set(hidden ${CMAKE_CURRENT_BINARY_DIR}/hidden)
function(gfxgen_write_twins root folder)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/${folder}/*.h)
  list(REMOVE_ITEM headers llvm/IR/PseudoProbe.h) # Enumerations that llvm/MC needs.
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${hidden}/${folder}/${header}
      CONTENT "#error \"this layer cannot see ${folder}: lib/CMakeLists.txt has the order\"\n")
  endforeach()
endfunction()
gfxgen_write_twins(${LLVM_INCLUDE_DIR} llvm/IR)

# Each layer sees those before it. Only the readers of IR see llvm/IR and each other.
set(layers Support Target Machine Graph Import Optimise Select Allocate Finish Emit Driver)
set(readers_of_ir Import Driver)

add_library(gfxgen-core STATIC)
target_link_libraries(gfxgen-core PUBLIC gfxgen-lib-options)
foreach(layer IN LISTS layers)
  list(FIND layers ${layer} position)
  list(SUBLIST layers 0 ${position} seen)
  set(unseen ${layers})
  if(NOT layer IN_LIST readers_of_ir)
    list(REMOVE_ITEM seen ${readers_of_ir})
    list(APPEND unseen llvm/IR)
  endif()
  list(REMOVE_ITEM unseen ${layer} ${seen})
  list(TRANSFORM seen PREPEND gfxgen-)
  list(TRANSFORM unseen PREPEND ${hidden}/)

  gfxgen_write_twins(${CMAKE_CURRENT_SOURCE_DIR} ${layer})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_library(gfxgen-${layer} OBJECT ${sources})
  add_dependencies(gfxgen-${layer} gfxgen-tables)
  gfxgen_use_profile(gfxgen-${layer})
  target_include_directories(gfxgen-${layer} BEFORE PRIVATE ${unseen})
  target_link_libraries(gfxgen-${layer} PUBLIC ${seen} gfxgen-lib-options)
  target_sources(gfxgen-core PRIVATE $<TARGET_OBJECTS:gfxgen-${layer}>)
  if(NOT layer MATCHES "Support|Import|Driver")
    target_precompile_headers(gfxgen-${layer} REUSE_FROM gfxgen-Support)
  endif()
endforeach()

target_compile_definitions(gfxgen-Emit PRIVATE GFXGEN_VERSION="${PROJECT_VERSION}")
option(GFXGEN_ASSEMBLER "Link LLVM's assembler, for inline assembly that the records do not express" ON)
target_compile_definitions(gfxgen-Finish PRIVATE GFXGEN_ASSEMBLER=$<BOOL:${GFXGEN_ASSEMBLER}>)

# A new instruction recompiles every file, and these take most of that time.
target_precompile_headers(gfxgen-Support PRIVATE
  <llvm/ADT/BitVector.h> <llvm/ADT/DenseMap.h> <llvm/ADT/StringExtras.h> <llvm/Support/Allocator.h>
  <llvm/Support/Error.h> <bitset> <span>)
target_precompile_headers(gfxgen-Import PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsAMDGPU.h> <llvm/IR/Module.h>)
target_precompile_headers(gfxgen-Driver REUSE_FROM gfxgen-Import)
