find_package(GTest REQUIRED)
include(GoogleTest)

# bhv_test_suite(NAME SOURCES... LINKS libraries...): a GoogleTest program, each test known to CTest.
function(bhv_test_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LINKS)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  bhv_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_LINKS} GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE BHV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimizing the tests' own code would only slow the build.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

add_subdirectory(support)
add_subdirectory(cases)
add_subdirectory(cli)
add_subdirectory(docs)
add_subdirectory(frontend)
add_subdirectory(vm)
if(BHV_JIT)
  add_subdirectory(bench)
endif()
