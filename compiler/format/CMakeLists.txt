bhv_library(bhv_format markup.cpp quoting.cpp LINKS bhv_sema)
