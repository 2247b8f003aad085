bhv_library(bhv_model evaluate.cpp naming.cpp numbering.cpp program.cpp types.cpp walker.cpp
  LINKS bhv_source bhv_vm)
