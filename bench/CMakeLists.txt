find_package(benchmark REQUIRED)

include(Kernels.cmake)
add_executable(gfx-bench Compare.cpp Main.cpp Measure.cpp Shapes.cpp Track.cpp ${kernels})
set(commit ${CMAKE_CURRENT_BINARY_DIR}/commit)
target_compile_definitions(gfx-bench PRIVATE
  GFXGEN_BENCH_KERNELS="${folder}" GFXGEN_BENCH_COMMIT="${commit}"
  GFXGEN_BUILD_TYPE="$<CONFIG>" GFXGEN_LLC="${LLVM_TOOLS_BINARY_DIR}/llc")
add_custom_command(TARGET gfx-bench POST_BUILD
  COMMAND git -C ${PROJECT_SOURCE_DIR} describe --always --dirty > ${commit} || true
  VERBATIM)
target_link_libraries(gfx-bench PRIVATE gfxgen-core gfxgen-private-llvm benchmark::benchmark)

foreach(processor gfx90a gfx1100)
  add_custom_command(
    OUTPUT simulated-${processor}.co
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=amdgcn-amd-amdhsa -mcpu=${processor} -nogpulib
            -O2 -c ${CMAKE_CURRENT_SOURCE_DIR}/simulated.cl -o simulated-${processor}.co
    DEPENDS simulated.cl
    VERBATIM)
endforeach()

add_executable(gfx-sim-bench Simulator.cpp simulated-gfx90a.co simulated-gfx1100.co)
target_compile_definitions(gfx-sim-bench PRIVATE GFXSIM_BENCH_OBJECTS="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(gfx-sim-bench PRIVATE gfx-sim-core benchmark::benchmark)
