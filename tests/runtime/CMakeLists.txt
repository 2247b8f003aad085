find_package(Threads REQUIRED)
bhv_test_suite(runtime_tests
  game.cpp village.cpp
  actions_test.cpp agents_test.cpp callbacks_test.cpp every_tick_test.cpp grouping_test.cpp memory_test.cpp
  misuse_test.cpp patches_test.cpp random_game_test.cpp saves_test.cpp sharing_test.cpp
  LINKS bhv::compiler bhv_testing test_text Threads::Threads)

if(BHV_JIT)
  target_compile_definitions(runtime_tests PRIVATE BHV_HAS_JIT)
  # EveryTick changes backend by itself, and the mutants would each be compiled by LLVM.
  add_test(NAME runtime.on_jit COMMAND runtime_tests --gtest_brief=1 "--gtest_filter=-*EveryTick*:*Mutant*")
  set_tests_properties(runtime.on_jit PROPERTIES ENVIRONMENT BHV_TEST_JIT=1)
endif()

add_executable(bhv-state-bench state_bench.cpp)
bhv_configure(bhv-state-bench)
target_link_libraries(bhv-state-bench PRIVATE bhv::compiler bhv::runtime)
set_target_properties(bhv-state-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_test(NAME runtime.bench_runs COMMAND bhv-state-bench "${CMAKE_CURRENT_SOURCE_DIR}/version1/village.bhv" Chief 10)
