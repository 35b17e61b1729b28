// Finding and combining options.
#pragma once

#include <span>

#include "protobuf/syntax.h"

namespace tenet::protobuf {

// The last plain option of this name, or null.
const Value* find_option(const Options& options, std::string_view name);

// Ignores a leading dot.
bool is_named(const Option& option, std::string_view name);

// Makes `target` a list if it is not one, and adds `more` or, if that is a list, its items.
void append_items(Value& target, Value more);

// The items of a list, or else the value itself.
std::span<const Value> items_of(const Value& value);

// `(a).b.c = 1` becomes `(a) = { b: { c: 1 } }`.
void fold_path(Option& option);

// Several settings of one option as one. Maps are united, a key set twice giving a list without
// repeats; any other value replaces what came before.
Option merge(std::span<const Option> settings);

// All the settings of this name merged, if there are any.
std::optional<Option> merged_option(const Options& options, std::string_view name);

// Moves `default` and `json_name` to the end, and gives their values the kind that prints as
// Confluent prints them.
void settle_special_options(Field& field);

}  // namespace tenet::protobuf
