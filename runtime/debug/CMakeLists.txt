bhv_game_library(bhv_recorder api.cpp encoder.cpp hub.cpp lines.cpp recorder.cpp ring.cpp LINKS bhv_runtime)
add_library(bhv::recorder ALIAS bhv_recorder)
