bhv_library(bhv_graph
  calls.cpp describe.cpp descriptor.cpp dot.cpp draw.cpp flowchart.cpp mermaid.cpp network.cpp personality.cpp
  references.cpp style.cpp
  LINKS bhv_format)
