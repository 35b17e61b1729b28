# What the formats share, then one library for each, so that a program links only those it uses.
foreach(part core)
  add_subdirectory(${part})
endforeach()
