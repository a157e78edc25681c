add_library(finish-assembly-main OBJECT Finish.cpp)
target_link_libraries(finish-assembly-main PRIVATE gfxgen-core)
add_executable(finish-assembly)
target_link_libraries(finish-assembly PRIVATE finish-assembly-main gfxgen-core gfxgen-private-llvm)
