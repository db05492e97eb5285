find_package(Boost REQUIRED)

add_library(warpsim_text STATIC kernel_name.cpp text_encoding.cpp wording.cpp)
target_link_libraries(warpsim_text PUBLIC warpsim_isa PRIVATE Boost::headers)
