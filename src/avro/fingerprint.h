// The specification's Parsing Canonical Form and its fingerprints. They ignore defaults, aliases
// and logical types, so they say how bytes are laid out and are not a registry's identity.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "avro/schema.h"

namespace tenet::avro {

std::string parsing_canonical_form(const Schema& schema);

// Takes the Parsing Canonical Form.
uint64_t crc64_fingerprint(std::string_view form);

}  // namespace tenet::avro
