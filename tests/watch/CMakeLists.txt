bhv_test_suite(watch_tests read_log_test.cpp watch_test.cpp LINKS bhv_watch)
target_compile_definitions(watch_tests PRIVATE BHV_PROGRAM="$<TARGET_FILE:bhv>")
add_dependencies(watch_tests bhv)
