bhv_library(bhv_model evaluate.cpp naming.cpp numbering.cpp types.cpp walker.cpp LINKS bhv_source bhv_vm)
