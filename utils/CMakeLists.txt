add_subdirectory(gfx-sim)
