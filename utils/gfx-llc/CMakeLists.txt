add_library(gfx-llc-main OBJECT Main.cpp Process.cpp)
target_compile_definitions(gfx-llc-main PRIVATE
  GFXGEN_VERSION="${PROJECT_VERSION}" GFXGEN_SANITIZED=$<BOOL:${GFXGEN_SANITIZED}>)
target_link_libraries(gfx-llc-main PUBLIC gfxgen-core gfxgen-private-llvm)

add_executable(gfx-llc)
target_link_libraries(gfx-llc PRIVATE gfx-llc-main)
gfxgen_optimise_at_link_time(gfx-llc)
# With nothing to load or relocate, it starts several times faster.
if(NOT GFXGEN_SANITIZE)
  target_link_options(gfx-llc PRIVATE -static)
endif()
