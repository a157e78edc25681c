add_library(gfxgen SHARED CInterface.cpp KeptContext.cpp)
target_link_libraries(gfxgen PRIVATE gfxgen-core gfxgen-private-llvm)
gfxgen_optimise_at_link_time(gfxgen)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# LLVM keeps tables until the process ends, so the library is never unloaded.
target_link_options(gfxgen PRIVATE
  LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete
  $<$<NOT:$<BOOL:${GFXGEN_SANITIZED}>>:LINKER:-z,defs>)
set(get_attributes _ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE)
target_compile_definitions(gfxgen PRIVATE GFXGEN_GET_ATTRIBUTES="${get_attributes}")
target_link_options(gfxgen PRIVATE LINKER:--wrap=${get_attributes})
# A shared libstdc++ would give blocks of this heap to the host's free.
if(NOT GFXGEN_SANITIZED)
  target_sources(gfxgen PRIVATE Heap.cpp)
  target_link_options(gfxgen PRIVATE -static-libstdc++ LINKER:--wrap=malloc,--wrap=realloc,--wrap=free)
endif()
set_target_properties(gfxgen PROPERTIES
  LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_definitions(gfxgen PRIVATE GFXGEN_VERSION="${PROJECT_VERSION}")
