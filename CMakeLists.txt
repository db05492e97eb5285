cmake_minimum_required(VERSION 3.25)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
endif()

project(warpsim VERSION 0.1.0 LANGUAGES CXX)

option(WARPSIM_WERROR "Treat compiler warnings as errors" OFF)
option(WARPSIM_SANITIZE "Build with ASan and UBSan, and build the fuzzers; needs clang" OFF)
option(BUILD_TESTING "Build the tests and the benchmark" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The simulator is also linked into the drop-in CUDA runtime, which must export none of it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The host compiler must not fuse a simulated multiply and add: that would change results.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${WARPSIM_WERROR}>:-Werror>)

# Every x86-64 since 2009 has these. Wider vectors are chosen at run time (isa/exec/simd.h).
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(WARPSIM_BASELINE_OPTIONS -msse4.2 -mpopcnt)
endif()

# g++ 12 sees overlapping copies in ordinary std::string code (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Loops over lanes ask to be vectorised, and some cannot be.
  add_compile_options(-Wno-pass-failed)
  # libstdc++ 12's own stable_sort calls a function that it deprecates.
  add_compile_options(-Wno-deprecated-declarations)
endif()

if(WARPSIM_SANITIZE)
  add_compile_definitions(WARPSIM_SANITIZE _GLIBCXX_ASSERTIONS)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
  add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
include(cmake/embed.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
include(cmake/cuda_toolkit.cmake)

add_subdirectory(isa)
add_subdirectory(sim)
add_subdirectory(frontend)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
