file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/suite suite/*.cu suite/*.cuh)
warpsim_embed(suite_sources.inc suite/<> ${names})

add_library(warpsim_calibrate STATIC
  description.cpp
  measure.cpp
  measurements.cpp
  memory_rules.cpp
  sm_rules.cpp
  suite.cpp)
set_property(SOURCE suite.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warpsim_calibrate PUBLIC warpsim_hardware)
