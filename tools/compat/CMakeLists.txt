bhv_library(bhv_compat activities.cpp comparison.cpp losses.cpp LINKS bhv_runtime bhv_source fmt::fmt)
