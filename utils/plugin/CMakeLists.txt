add_library(gfxgen-plugin MODULE Plugin.cpp)
target_link_libraries(gfxgen-plugin PRIVATE gfxgen-core)
set_target_properties(gfxgen-plugin PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(gfxgen-plugin PRIVATE GFXGEN_VERSION="${PROJECT_VERSION}")
