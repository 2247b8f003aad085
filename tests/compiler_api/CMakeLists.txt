find_package(Threads REQUIRED)
bhv_test_suite(compiler_api_test compiler_api_test.cpp LINKS bhv::compiler bhv::runtime Threads::Threads)
target_compile_definitions(compiler_api_test PRIVATE BHV_PROGRAM="$<TARGET_FILE:bhv>")
add_dependencies(compiler_api_test bhv)
