find_package(nlohmann_json REQUIRED)

add_library(warpsim_workspace STATIC workspace.cpp)
target_link_libraries(warpsim_workspace PUBLIC warpsim_cli GTest::gmock)
target_compile_definitions(warpsim_workspace PUBLIC WARPSIM_PROGRAM="$<TARGET_FILE:warpsim>"
                           PRIVATE WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(warpsim_workspace warpsim)

warpsim_test(
  cli_test
  SOURCES argument_test.cpp command_line_test.cpp cuda_file_test.cpp
          explain_test.cpp interrupt_test.cpp kernel_run_test.cpp subcommands_test.cpp
  LIBRARIES warpsim_workspace nlohmann_json::nlohmann_json)
warpsim_test(any_input_test SOURCES endings_test.cpp limits_test.cpp saved_files_test.cpp
                            LIBRARIES warpsim_workspace)
warpsim_test(manual_test SOURCES docs_test.cpp manual_commands_test.cpp LIBRARIES warpsim_workspace)
warpsim_test(sweep_test SOURCES sweep_test.cpp LIBRARIES warpsim_workspace)
warpsim_test(lesson_test SOURCES lesson_test.cpp LIBRARIES warpsim_workspace util)
warpsim_test(step_test SOURCES step_test.cpp LIBRARIES warpsim_workspace)
warpsim_test(gate_test SOURCES ci_examples_test.cpp gate_test.cpp
                       LIBRARIES warpsim_workspace nlohmann_json::nlohmann_json)
