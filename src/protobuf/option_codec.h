// Options to and from the binary form they have in a descriptor. Working on the bytes gives the
// same text with every version of libprotobuf, whichever options that version knows.
//
// Confluent quirk: only the standard options listed here and `confluent.*_meta` cross, in either
// direction. Other custom options are dropped.
#pragma once

#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The field number of each `confluent.*_meta`.
constexpr int meta_option_number = 1088;

enum class OptionSite { file, message, field, oneof, range, enumeration, constant, service, rpc };

// Empty if a nested value is damaged.
std::optional<Options> decode_options(OptionSite site, const std::string& bytes);

// Leaves out a value that does not fit its option, and `features` outside editions.
std::string encode_options(OptionSite site, const Options& options, Syntax syntax);

}  // namespace tenet::protobuf
