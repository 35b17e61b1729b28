# What the formats share, then one library for each, so that a program links only those it uses.
foreach(part core avro json protobuf text)
  add_subdirectory(${part})
endforeach()
