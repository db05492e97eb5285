find_package(Boost REQUIRED)

add_library(
  warpsim_report STATIC
  advice.cpp
  cause_words.cpp
  chart.cpp
  chart_svg.cpp
  explanation.cpp
  finding.cpp
  finding_groups.cpp
  gate/baseline.cpp
  gate/change.cpp
  gate/figures.cpp
  gate/gate.cpp
  gate/requirement.cpp
  gate/tally.cpp
  json_report.cpp
  kernel_table.cpp
  launch_report.cpp
  listing.cpp
  log.cpp
  metrics.cpp
  occupancy_view.cpp
  reporter.cpp
  sarif_report.cpp
  sources.cpp
  spool.cpp
  summary.cpp
  terminal.cpp
  timeline_layout.cpp
  timeline_legend.cpp
  timeline_rows.cpp
  timeline_view.cpp)
target_link_libraries(warpsim_report PUBLIC warpsim_session
                      PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog)
set_source_files_properties(sarif_report.cpp PROPERTIES
                            COMPILE_DEFINITIONS WARPSIM_VERSION="${PROJECT_VERSION}")
