add_library(warpsim_session STATIC detail_recorder.cpp encoding.cpp explanations.cpp repeats.cpp
                                   schedule.cpp session.cpp)
target_link_libraries(warpsim_session PUBLIC warpsim_sim warpsim_system warpsim_text
                      PRIVATE nlohmann_json::nlohmann_json)
