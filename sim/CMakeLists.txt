find_package(tomlplusplus REQUIRED)

warpsim_embed(built_in_gpus.inc gpus/<>.toml g80 fermi k40 t4 a100 rtx4090 h100 classroom)

add_library(warpsim_sim STATIC
  counters.cpp
  device.cpp
  functional.cpp
  launch.cpp
  loaded_module.cpp
  memory_snapshot.cpp
  occupancy.cpp
  sampling.cpp
  spin_proof.cpp
  thread_pool.cpp
  timed.cpp
  watchdog.cpp
  check/barriers.cpp
  check/checked_accesses.cpp
  check/checked_block.cpp
  check/checked_services.cpp
  check/checker.cpp
  check/clock.cpp
  check/collectives.cpp
  check/departures.cpp
  check/heap_blocks.cpp
  check/history.cpp
  check/launch_checks.cpp
  check/ordering.cpp
  check/races.cpp
  check/role.cpp
  check/scheduler.cpp
  check/scratch_shadow.cpp
  check/unknowns.cpp
  check/wording.cpp
  check/written_memory.cpp
  explain/explain.cpp
  explain/suspects.cpp
  gpus/gpu_file.cpp
  gpus/keys.cpp
  memory/memory_system.cpp
  memory/slice.cpp
  observe/block_log.cpp
  observe/examples.cpp
  observe/sm_log.cpp
  observe/store_watch.cpp
  observe/profile.cpp
  observe/timeline.cpp
  observe/warp_recorder.cpp
  sm/answers.cpp
  sm/coalescer.cpp
  sm/constant_cache.cpp
  sm/issue.cpp
  sm/l1_cache.cpp
  sm/ledger.cpp
  sm/load_store_unit.cpp
  sm/port.cpp
  sm/reliefs.cpp
  sm/shared_banks.cpp
  sm/sm.cpp
  sm/timed_program.cpp
  sm/write_log.cpp)
target_include_directories(warpsim_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warpsim_sim PUBLIC warpsim_isa Threads::Threads
                      PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(warpsim_sim PRIVATE ${WARPSIM_BASELINE_OPTIONS})
# Fields that were just stored one by one stall the host if they are read back as a vector.
set_property(SOURCE memory/slice.cpp sm/issue.cpp sm/l1_cache.cpp sm/load_store_unit.cpp sm/sm.cpp
             APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
