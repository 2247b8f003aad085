bhv_game_library(bhv_vm arithmetic.cpp code_verifier.cpp context.cpp error.cpp frame_verifier.cpp
                 interpreter.cpp memory.cpp program.cpp reader.cpp translator.cpp verifier.cpp)
target_include_directories(bhv_vm PUBLIC "${PROJECT_SOURCE_DIR}/include")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC would otherwise merge the handlers' jumps into one, which the processor cannot predict.
  set_source_files_properties(interpreter.cpp PROPERTIES COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping")
endif()
