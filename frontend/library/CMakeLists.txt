include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(warpsim_library SHARED gpu.cpp warp_watcher.cpp)
set_target_properties(warpsim_library PROPERTIES
  OUTPUT_NAME warpsim EXPORT_NAME warpsim VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(warpsim_library PUBLIC cxx_std_20)
target_include_directories(warpsim_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(warpsim_library PRIVATE warpsim_report)
target_link_options(warpsim_library PRIVATE LINKER:--as-needed
  "SHELL:-Xlinker \"--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map\"")

# find_package(warpsim) finds it in the build folder, and where it is installed.
set(package lib/cmake/warpsim)
export(TARGETS warpsim_library NAMESPACE warpsim:: FILE ${PROJECT_BINARY_DIR}/${package}/warpsim-config.cmake)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/warpsim-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(TARGETS warpsim_library EXPORT warpsim LIBRARY DESTINATION lib)
install(EXPORT warpsim NAMESPACE warpsim:: FILE warpsim-config.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/${package}/warpsim-config-version.cmake DESTINATION ${package})
install(DIRECTORY warpsim DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
