set(cold code_verifier.cpp error.cpp frame_verifier.cpp memory.cpp reader.cpp step_plan.cpp translator.cpp
         verifier.cpp)
bhv_game_library(bhv_vm arithmetic.cpp context.cpp interpreter.cpp program.cpp)
bhv_add_cold_sources(bhv_vm ${cold})
target_include_directories(bhv_vm PUBLIC "${PROJECT_SOURCE_DIR}/include")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC would otherwise merge the handlers' jumps into one, which the processor cannot predict.
  set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping;-fno-tree-vectorize")
endif()
