bhv_library(bhv_live attachment.cpp connection.cpp feed.cpp sandbox.cpp stand_in.cpp LINKS bhv_edit bhv_link bhv_view)
