bhv_library(bhv_compiler compilation.cpp compile.cpp source_reader.cpp LINKS bhv_codegen bhv_sema)
add_library(bhv::compiler ALIAS bhv_compiler)
