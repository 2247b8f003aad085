add_game(skirmish battle.cpp picture.cpp terrain.cpp)
