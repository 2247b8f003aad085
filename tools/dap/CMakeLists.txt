bhv_library(bhv_dap adapter.cpp debuggee.cpp replay.cpp source_map.cpp LINKS bhv_live)
