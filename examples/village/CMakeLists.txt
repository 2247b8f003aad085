add_game(village day.cpp picture.cpp)
