find_package(Threads REQUIRED)
bhv_test_suite(runtime_tests
  game.cpp village.cpp
  actions_test.cpp agents_test.cpp callbacks_test.cpp every_tick_test.cpp grouping_test.cpp memory_test.cpp
  misuse_test.cpp patches_test.cpp random_game_test.cpp saves_test.cpp sharing_test.cpp sleep_test.cpp
  LINKS bhv::compiler bhv_testing test_text Threads::Threads)

if(BHV_JIT)
  target_compile_definitions(runtime_tests PRIVATE BHV_HAS_JIT)
  # EveryTick changes backend by itself, and the mutants would each be compiled by LLVM.
  add_test(NAME runtime.on_jit COMMAND runtime_tests --gtest_brief=1 "--gtest_filter=-*EveryTick*:*Mutant*")
  set_tests_properties(runtime.on_jit PROPERTIES ENVIRONMENT BHV_TEST_JIT=1)
endif()
