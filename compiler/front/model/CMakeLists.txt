bhv_library(bhv_model evaluate.cpp LINKS bhv_source bhv_vm)
