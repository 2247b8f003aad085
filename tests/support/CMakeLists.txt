bhv_library(test_text text.cpp LINKS bhv_source)
target_compile_definitions(test_text PRIVATE BHV_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
