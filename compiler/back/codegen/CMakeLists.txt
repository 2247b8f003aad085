bhv_library(bhv_codegen compile.cpp disassembler.cpp registers.cpp writer.cpp LINKS bhv_lower)
