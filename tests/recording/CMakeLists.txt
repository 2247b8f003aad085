bhv_test_suite(recording_tests recorder_test.cpp ../runtime/game.cpp
  LINKS bhv::recorder bhv::compiler bhv_native bhv_view test_text)
