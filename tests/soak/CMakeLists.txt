add_executable(bhv-soak main.cpp)
bhv_configure(bhv-soak)
target_link_libraries(bhv-soak PRIVATE bhv::runtime test_compile)
bhv_add_test(NAME soak COMMAND bhv-soak 500 10000)
