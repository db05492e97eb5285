target_sources(warpsim_system PRIVATE linux_platform.cpp)

# Both ends of the channel; the drop-in libraries link it too.
add_library(warpsim_channel STATIC channel.cpp)
target_link_libraries(warpsim_channel PUBLIC warpsim_session)

add_library(warpsim_launcher STATIC check_program.cpp preload.cpp run_program.cpp)
target_link_libraries(warpsim_launcher PUBLIC warpsim_binary warpsim_channel warpsim_host)
