add_library(warpsim_any_kernel STATIC any_kernel.cpp)
target_link_libraries(warpsim_any_kernel PUBLIC warpsim_sim)
warpsim_test(any_ptx_tests SOURCES finds_test.cpp LIBRARIES warpsim_any_kernel)

set(fuzzers argument cubin fat_binary kernel ncu_export npy ptx recording)
if(NOT WARPSIM_SANITIZE)
  # Compiled only, so that they are linted and cannot rot.
  list(TRANSFORM fuzzers REPLACE ".+" "targets/\\0.cpp")
  add_library(warpsim_fuzz_targets OBJECT fuzzer.cpp ${fuzzers})
  target_link_libraries(warpsim_fuzz_targets PRIVATE warpsim_isa)
  target_compile_options(warpsim_fuzz_targets PRIVATE -O0)
  return()
endif()

find_package(Boost REQUIRED COMPONENTS program_options)
find_package(nlohmann_json REQUIRED)
find_package(zstd REQUIRED)

# The readers alone: the libraries that hold them would double the time of this build.
set(readers
  cli/argument.cpp
  cli/command_line.cpp
  cli/element_type.cpp
  cli/files.cpp
  cli/npy.cpp
  cli/values.cpp
  hardware/counters/csv.cpp
  hardware/counters/ncu_export.cpp
  hardware/counters/quantities.cpp
  hardware/diff/replayer.cpp
  hardware/recording/chunk_store.cpp
  hardware/recording/descriptions.cpp
  hardware/recording/module_traits.cpp
  hardware/recording/recording_file.cpp
  hardware/recording/sections.cpp
  report/terminal.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/frontend/)
add_library(warpsim_fuzzed STATIC ${readers})
target_link_libraries(warpsim_fuzzed PUBLIC warpsim_any_kernel warpsim_binary warpsim_session
                      PRIVATE Boost::program_options nlohmann_json::nlohmann_json zstd::libzstd_shared)

# Each handler on edge values, without the rest of hardware_tests, which needs all of warpsim.
warpsim_test(instruction_tests SOURCES ../hardware/instructions/instructions_test.cpp
                               LIBRARIES warpsim_trials)

add_custom_target(fuzzers)
foreach(name ${fuzzers})
  add_executable(fuzz_${name} fuzzer.cpp targets/${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE warpsim_fuzzed)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()

# These take several times as long to optimise, and the tests spend little time in them.
get_target_property(rows warpsim_isa SOURCES)
list(FILTER rows INCLUDE REGEX "^exec/rows/")
list(TRANSFORM rows PREPEND ${PROJECT_SOURCE_DIR}/isa/)
set_property(SOURCE ${rows} ${PROJECT_SOURCE_DIR}/frontend/session/encoding.cpp
                    ${PROJECT_SOURCE_DIR}/frontend/cli/command_line.cpp
             TARGET_DIRECTORY warpsim_isa warpsim_session warpsim_fuzzed PROPERTY COMPILE_OPTIONS -O0)
