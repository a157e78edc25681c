# Profile-guided optimisation. The first build makes a copy of the compiler that
# counts, and runs it on the project's own inputs. The profile then stays: clang
# ignores the counts of a function that has changed since.
include(CheckLinkerFlag)
set(suits OFF)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
   AND CMAKE_CXX_COMPILER_VERSION MATCHES "^${LLVM_VERSION_MAJOR}\\." AND NOT GFXGEN_SANITIZE AND NOT GFXGEN_EXTRA_TD
   AND EXISTS ${PROJECT_SOURCE_DIR}/bench) # An installed copy has no inputs to train on.
  check_linker_flag(CXX -fprofile-generate GFXGEN_HAS_PROFILE_RUNTIME)
  set(suits ${GFXGEN_HAS_PROFILE_RUNTIME})
endif()
option(GFXGEN_PGO "Optimise the compiler with a profile, which makes the first build longer" ${suits})

function(gfxgen_use_profile target)
  if(GFXGEN_PGO)
    add_dependencies(${target} gfxgen-profile)
    # Objects of two profiles cannot be optimised together.
    get_target_property(sources ${target} SOURCES)
    set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/profile/gfxgen.profdata)
    target_compile_options(${target} PRIVATE -fprofile-use=${PROJECT_BINARY_DIR}/profile/gfxgen.profdata
      -Wno-backend-plugin -flto=thin -ffat-lto-objects)
  endif()
endfunction()

# The objects hold both code and bitcode. Optimising across them takes a minute
# for each link, so only the links that ask for it use the bitcode.
function(gfxgen_optimise_at_link_time target)
  if(GFXGEN_PGO)
    target_link_options(${target} PRIVATE -flto=thin -ffat-lto-objects
      LINKER:-mllvm,-enable-ext-tsp-block-placement LINKER:--thinlto-cache-dir=${PROJECT_BINARY_DIR}/profile/lto-cache)
  endif()
endfunction()

if(GFXGEN_PGO)
  add_custom_command(
    OUTPUT profile/gfxgen.profdata
    COMMAND ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR} -S ${CMAKE_CURRENT_LIST_DIR} -B profile --log-level=WARNING
            -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
            -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=${CMAKE_CXX_FLAGS_RELEASE}"
            -DLLVM_DIR=${LLVM_DIR} -DGFXGEN_BUILD=${PROJECT_BINARY_DIR}
    COMMAND ${CMAKE_COMMAND} --build profile
    COMMENT "Taking a profile of the compiler (-DGFXGEN_PGO=OFF builds without one)"
    VERBATIM)
  add_custom_target(gfxgen-profile DEPENDS profile/gfxgen.profdata)
  add_dependencies(gfxgen-profile gfxgen-tables)
endif()
