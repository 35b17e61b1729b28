// Users' names and data inside the sentences of an explanation.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tenet::explain {

// A longer record is no help to a person.
constexpr size_t max_example_bytes = 256 << 10;

// Cut short if it is long.
std::string backquoted(std::string_view name);

// "`a`, `b` and `c`", or the first few and a count of the rest.
std::string listed(std::span<const std::string_view> names);

// "a, b, c", in full.
std::string joined(std::span<const std::string> words);

}  // namespace tenet::explain
