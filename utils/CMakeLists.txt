add_subdirectory(gfx-sim)
add_subdirectory(gfx-llc)
add_subdirectory(libgfxgen)
add_subdirectory(plugin)
