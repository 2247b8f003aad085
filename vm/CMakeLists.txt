bhv_game_library(bhv_vm arithmetic.cpp)
