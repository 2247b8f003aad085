# How the project declares its tests. Each test has two labels: the name of its folder, and `quick` or `slow`.
# `scripts/test --quick` runs only the quick ones. Call a test slow if it takes several seconds in a release build.

include(GoogleTest)
enable_testing()

# The limits are in seconds. They only stop a test that hangs, so they leave room for a slow or busy machine.
if(CMAKE_BUILD_TYPE STREQUAL "Debug" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(bhv_quick_properties LABELS quick TIMEOUT 600)
  set(bhv_slow_properties LABELS slow TIMEOUT 7200)
else()
  set(bhv_quick_properties LABELS quick TIMEOUT 120)
  set(bhv_slow_properties LABELS slow TIMEOUT 1200)
endif()

function(bhv_label_tests_with_folder)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set_directory_properties(PROPERTIES LABELS ${folder})
endfunction()

# bhv_add_test(NAME name [SLOW] COMMAND command... [WORKING_DIRECTORY folder]): add_test, with labels and a time limit.
function(bhv_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg SLOW NAME "")
  add_test(NAME ${arg_NAME} ${arg_UNPARSED_ARGUMENTS})
  if(arg_SLOW)
    set_tests_properties(${arg_NAME} PROPERTIES ${bhv_slow_properties})
  else()
    set_tests_properties(${arg_NAME} PROPERTIES ${bhv_quick_properties})
  endif()
  bhv_label_tests_with_folder()
endfunction()

# bhv_discover_tests(TARGET [SLOW patterns...] [TEST_PREFIX prefix]): makes each test of a GoogleTest program known
# to CTest. The patterns name the slow tests, as for --gtest_filter.
function(bhv_discover_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" TEST_PREFIX SLOW)
  set(options DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 NO_PRETTY_VALUES)
  if(arg_TEST_PREFIX)
    list(APPEND options TEST_PREFIX ${arg_TEST_PREFIX})
  endif()
  if(arg_SLOW)
    list(JOIN arg_SLOW ":" patterns)
    gtest_discover_tests(${target} ${options} TEST_FILTER "${patterns}" PROPERTIES ${bhv_slow_properties})
    list(APPEND options TEST_FILTER "-${patterns}")
  endif()
  gtest_discover_tests(${target} ${options} PROPERTIES ${bhv_quick_properties})
  bhv_label_tests_with_folder()
endfunction()
