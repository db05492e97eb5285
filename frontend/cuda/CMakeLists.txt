add_subdirectory(binary)
add_subdirectory(launcher)

if(NOT WARPSIM_CUDA_HEADERS)
  message(STATUS "No CUDA Toolkit 13: warpsim will run PTX, but not CUDA programs")
  return()
endif()

# With a RUNPATH in place of an RPATH, the loader would pass over the program's own. A Python from
# conda would then get the system's C++ library, which is too old for its modules.
add_link_options(LINKER:--disable-new-dtags)

# A library that takes the place of NVIDIA's. It exports only what api/TARGET.map lists.
function(warpsim_drop_in target name version)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/api/${target}.map)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .so.${version} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim
    CXX_VISIBILITY_PRESET default LINK_DEPENDS ${exports})
  target_link_libraries(${target} PRIVATE warpsim_parent_link)
  target_link_options(${target} PRIVATE
    "SHELL:-Xlinker \"--version-script=${exports}\""
    LINKER:--no-undefined,--as-needed,-z,nodelete)
  add_dependencies(warpsim_launcher ${target})
endfunction()

add_library(warpsim_parent_link STATIC parent_link.cpp)
target_link_libraries(warpsim_parent_link PUBLIC warpsim_channel)

# Each function of the toolkit's runtime gets a weak definition that refuses; see api/unsupported.cpp.
execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${CUDA_cudart_LIBRARY}
                OUTPUT_VARIABLE functions COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T _*cuda[A-Za-z0-9_]+" functions "${functions}")
list(TRANSFORM functions REPLACE " T (.+)" "WARPSIM_REFUSE(\\1)\n")
string(JOIN "" functions ${functions})
file(CONFIGURE OUTPUT runtime_functions.inc CONTENT "${functions}")

include(api/driver/tables.cmake)

warpsim_drop_in(warpsim_cudart cudart 13
  arrays.cpp api/arrays.cpp
  call.cpp context.cpp device_attributes.cpp graph.cpp launches.cpp loose_ends.cpp memory.cpp
  modules.cpp registry.cpp stay_alive.cpp streams.cpp transfers.cpp
  clock/deadlines.cpp clock/program_clock.cpp clock/readings.cpp
  api/allocation.cpp api/copies.cpp api/device.cpp api/error_names.cpp api/events.cpp
  api/graph_nodes.cpp api/graphs.cpp api/kernels.cpp api/launch.cpp api/limits.cpp api/pools.cpp
  api/registration.cpp api/streams.cpp api/symbols.cpp api/synchronisation.cpp api/textures.cpp
  api/unified_memory.cpp api/unsupported.cpp
  api/driver/contexts.cpp api/driver/copies.cpp api/driver/devices.cpp api/driver/entry_points.cpp
  api/driver/error_names.cpp api/driver/frame.cpp api/driver/kernels.cpp api/driver/loading.cpp
  api/driver/memory.cpp api/driver/old_launches.cpp api/driver/older_names.cpp
  api/driver/streams.cpp api/driver/textures.cpp)
target_include_directories(warpsim_cudart PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(warpsim_cudart SYSTEM PRIVATE ${WARPSIM_CUDA_HEADERS})
target_compile_options(warpsim_cudart PRIVATE -Wno-deprecated-declarations)  # it defines them
target_link_libraries(warpsim_cudart PRIVATE warpsim_binary)
target_link_options(warpsim_cudart PRIVATE LINKER:--wrap=__cxa_atexit)  # see stay_alive.cpp

# libcudart.so.12 passes its calls on to libcudart.so.13. These differ, and are in api/cuda12.cpp:
set(adapted
  cudaCreateSurfaceObject cudaCreateTextureObject cudaGetDeviceProperties
  cudaGetSurfaceObjectResourceDesc cudaGetTextureObjectResourceDesc cudaGraphAddDependencies
  cudaGraphGetEdges cudaGraphNodeGetDependencies cudaGraphNodeGetDependentNodes
  cudaGraphRemoveDependencies cudaMemAdvise cudaMemPrefetchAsync cudaMemPrefetchAsync_ptsz
  cudaPointerGetAttributes cudaRuntimeGetVersion)
# These differ too, or have gone, and refuse:
set(refused
  cudaGraphAddNode cudaLaunchCooperativeKernelMultiDevice cudaMemcpy3DBatchAsync
  cudaMemcpy3DBatchAsync_ptsz cudaMemcpyBatchAsync cudaMemcpyBatchAsync_ptsz cudaSetDoubleForDevice
  cudaSetDoubleForHost cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_ptsz
  cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_ptsz)
string(REGEX MATCHALL "_*cuda[A-Za-z0-9_]+" forwarded "${functions}")
list(REMOVE_ITEM forwarded ${adapted} ${refused})
list(TRANSFORM forwarded REPLACE "(.+)" "WARPSIM_FORWARD(\\1, \\1)\n")
list(TRANSFORM refused REPLACE "(.+)" "WARPSIM_REFUSE(\\1)\n")
string(JOIN "" functions ${forwarded} ${refused})
file(CONFIGURE OUTPUT cuda12_functions.inc CONTENT "${functions}")

warpsim_drop_in(warpsim_cudart12 cudart 12 api/cuda12.cpp api/cuda12_forwards.cpp)
target_include_directories(warpsim_cudart12 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(warpsim_cudart12 SYSTEM PRIVATE ${WARPSIM_CUDA_HEADERS})
target_link_libraries(warpsim_cudart12 PRIVATE warpsim_cudart)

# Programs open the driver by either name.
function(warpsim_driver_name target suffix)
  add_library(${target} SHARED api/driver/library_name.cpp)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME cuda SUFFIX ${suffix} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/warpsim)
  target_link_libraries(${target} PRIVATE warpsim_cudart)
  target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  add_dependencies(warpsim_launcher ${target})
endfunction()
warpsim_driver_name(warpsim_cuda .so.1)
warpsim_driver_name(warpsim_cuda_link .so)
