// The format's own schema inside a ParsedSchema. Asking for another format's aborts.
#pragma once

#include "schema/parsed_schema.h"

namespace tenet {

// `Schema` is avro::Schema, jsonschema::Schema or protobuf::Schema.
template <class Schema>
const Schema& native(const ParsedSchema& parsed);

}  // namespace tenet
