find_package(Threads REQUIRED)

# The same tests twice, as the two kinds of game would compile them.
foreach(suite cpp_with_exceptions cpp_without_exceptions)
  add_executable(${suite} inputs_test.cpp layer_test.cpp)
  bhv_configure(${suite})
  set_target_properties(${suite} PROPERTIES CXX_STANDARD 17)
  target_compile_options(${suite} PRIVATE -O0 -Wpedantic -Wshadow -Wconversion -Wmissing-field-initializers)
  target_link_libraries(${suite} PRIVATE bhv::compiler bhv::runtime Threads::Threads GTest::gtest_main)
  bhv_discover_tests(${suite} TEST_PREFIX ${suite}.)
endforeach()
target_compile_options(cpp_without_exceptions PRIVATE -fno-exceptions -fno-rtti)

bhv_test_suite(guide_test guide_test.cpp LINKS test_text)
