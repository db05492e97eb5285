find_package(Boost REQUIRED)
find_package(zstd REQUIRED)

# What the process on the GPU needs too.
add_library(
  warpsim_recording STATIC
  record/capture.cpp
  record/driver.cpp
  record/journal.cpp
  recording/chunk_store.cpp
  recording/descriptions.cpp
  recording/module_traits.cpp
  recording/recording_file.cpp
  recording/sections.cpp)
target_link_libraries(warpsim_recording PUBLIC warpsim_session
                      PRIVATE nlohmann_json::nlohmann_json zstd::libzstd_shared ${CMAKE_DL_LIBS})

add_library(
  warpsim_hardware STATIC
  counters/csv.cpp
  counters/ncu_export.cpp
  counters/profiler.cpp
  counters/quantities.cpp
  diff/compare_buffers.cpp
  diff/comparison.cpp
  diff/diff_json.cpp
  diff/diff_report.cpp
  diff/launch_judge.cpp
  diff/remarks.cpp
  diff/replayer.cpp
  diff/timing_tables.cpp
  diff/value_type.cpp diff/writers.cpp
  record/lone_kernel.cpp
  record/record_program.cpp)
target_link_libraries(warpsim_hardware PUBLIC warpsim_recording warpsim_launcher warpsim_report
                      PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE record/record_program.cpp
             PROPERTY COMPILE_DEFINITIONS WARPSIM_VERSION="${PROJECT_VERSION}")

if(NOT TARGET warpsim_cudart)
  return()
endif()

# Stands in front of NVIDIA's runtime in a program that is being recorded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/shim/exports.map)
add_library(
  warpsim_recorder SHARED
  shim/copies.cpp
  shim/launch_calls.cpp
  shim/live_memory.cpp
  shim/memory_calls.cpp
  shim/next.cpp
  shim/program_modules.cpp
  shim/recorder.cpp
  shim/turn.cpp)
set_target_properties(warpsim_recorder PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim CXX_VISIBILITY_PRESET default
  LINK_DEPENDS ${exports})
target_include_directories(warpsim_recorder SYSTEM PRIVATE ${WARPSIM_CUDA_HEADERS})
target_link_libraries(warpsim_recorder PRIVATE warpsim_recording warpsim_binary Boost::headers)
target_link_options(warpsim_recorder PRIVATE
  "SHELL:-Xlinker \"--version-script=${exports}\"" LINKER:--no-undefined,--as-needed,-z,nodelete)
add_dependencies(warpsim_hardware warpsim_recorder)
