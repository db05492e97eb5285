add_library(warpsim_program_support STATIC support.cpp)
target_link_libraries(warpsim_program_support PUBLIC warpsim_launcher GTest::gtest)
target_compile_options(warpsim_program_support PRIVATE -O0)
target_compile_definitions(warpsim_program_support PRIVATE
  WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WARPSIM_BINARY_DIR="${PROJECT_BINARY_DIR}"
  WARPSIM_NVIDIA_RUNTIME="${CUDA_cudart_LIBRARY}")

warpsim_test(host_test SOURCES channel_test.cpp nvcc_test.cpp run_program_test.cpp
                       LIBRARIES warpsim_program_support)
