add_game(hostage_rescue bindings.cpp level.cpp match.cpp navigation.cpp picture.cpp)
