bhv_game_library(bhv_vm abi/context.cpp abi/indirect.cpp abi/values.cpp interpreter/interpreter.cpp interpreter/polling.cpp
                 support/arithmetic.cpp support/memory.cpp verify/program.cpp)
bhv_add_cold_sources(bhv_vm bytecode/effects.cpp bytecode/error.cpp bytecode/reader.cpp bytecode/version1.cpp bytecode/wait_table_builder.cpp
                     interpreter/step_plan.cpp interpreter/translator.cpp verify/code_verifier.cpp
                     verify/frame_verifier.cpp verify/type_verifier.cpp verify/verifier.cpp verify/wait_table_verifier.cpp)
target_include_directories(bhv_vm PUBLIC "${PROJECT_SOURCE_DIR}/include")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC would otherwise merge the handlers' jumps into one, which the processor cannot predict.
  set_source_files_properties(interpreter/interpreter.cpp PROPERTIES
                              COMPILE_OPTIONS "-fno-gcse;-fno-crossjumping;-fno-tree-vectorize")
endif()
