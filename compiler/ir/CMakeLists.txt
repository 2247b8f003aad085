bhv_library(bhv_ir builder.cpp check.cpp simplify.cpp specialize.cpp LINKS bhv_source bhv_vm)
