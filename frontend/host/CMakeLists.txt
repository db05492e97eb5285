# The drop-in libraries link this too. A platform adds the definitions of platform.h to it.
add_library(warpsim_system STATIC system.cpp)
target_link_libraries(warpsim_system PUBLIC warpsim_isa)

add_library(warpsim_host STATIC build_cache.cpp keeper.cpp nvcc.cpp nvcc_command.cpp process.cpp)
target_link_libraries(warpsim_host PUBLIC warpsim_binary warpsim_session)
add_subdirectory(clang)
