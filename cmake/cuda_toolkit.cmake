# Sets WARPSIM_CUDA_HEADERS to the include folders of CUDA Toolkit 13, if there is one. warpsim links none of
# its libraries.
block(SCOPE_FOR VARIABLES PROPAGATE WARPSIM_CUDA_HEADERS)
  # For a project that asks for CMake 3.25, the module of 3.25.1 (Debian 12's) marks nvToolsExt as deprecated, and
  # fails when there is none, as in CUDA 13.
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  find_package(CUDAToolkit 13 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION_MAJOR EQUAL 13)
    set(WARPSIM_CUDA_HEADERS ${CUDAToolkit_INCLUDE_DIRS})
  endif()
endblock()
