file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.cuh)
warpsim_embed(cuda_headers.inc include/<> ${names})

target_sources(warpsim_host PRIVATE clang.cpp clang_command.cpp)
set_source_files_properties(clang_command.cpp TARGET_DIRECTORY warpsim_host
                            PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
