add_executable(gfx-llc Main.cpp)
target_link_libraries(gfx-llc PRIVATE gfxgen-core gfxgen-private-llvm)
# With nothing to load or relocate, it starts several times faster.
if(NOT GFXGEN_SANITIZE)
  target_link_options(gfx-llc PRIVATE -static)
endif()
target_compile_definitions(gfx-llc PRIVATE GFXGEN_VERSION="${PROJECT_VERSION}")
