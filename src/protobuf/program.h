// A file together with its imports, and the look-up of names across them.
#pragma once

#include <deque>
#include <unordered_map>

#include "base/limits.h"
#include "protobuf/syntax.h"

namespace tenet::protobuf {

struct Unit {
  std::string path;  // As imported; empty for the schema's own file.
  File file;
};

struct Type {
  std::string_view full_name;
  const Unit* unit = nullptr;
  const Message* message = nullptr;  // Null for an enum.
  // Both are set for a message marked `map_entry`.
  const Field* key = nullptr;
  const Field* value = nullptr;
  const Enum* enumeration = nullptr;

  // The full name without the package.
  [[nodiscard]] std::string_view local_name() const;
};

struct Extension {
  std::string_view full_name;
  const Unit* unit = nullptr;
  const Extend* block = nullptr;
  const Field* field = nullptr;
};

// Its parts point at each other, so it is neither copied nor moved.
struct Program {
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Dependencies come first, and the schema's own file last.
  std::deque<Unit> units;
  // Consulted for what `units` lack, imported or not, as in Confluent.
  const Program* built_in = nullptr;
  Limits limits;
  std::string canonical_text;

  std::unordered_map<std::string_view, const Unit*> imports;
  std::unordered_map<std::string, Type> types;
  std::unordered_map<std::string, Extension> extensions;

  [[nodiscard]] const File& file() const { return units.back().file; }
  // The unit whose messages the records are. Confluent quirk: a file that holds nothing but one
  // public import stands for that file.
  [[nodiscard]] const Unit& record_unit() const;
  // For work on this schema alone. Lowering the limit on checks must not make it unreadable.
  [[nodiscard]] Budget budget() const;
  [[nodiscard]] const Unit* find_import(std::string_view path) const;

  // Confluent's rule: the whole name is tried in `scope`, then in each scope around it.
  // Null also when the budget runs out.
  const Type* find_type(std::string_view scope, std::string_view name, Budget& budget) const;
  const Extension* find_extension(std::string_view scope, std::string_view name,
                                  Budget& budget) const;
};

// Indexes the units and sets each TypeName::target. Returns the first name in the last unit that
// refers to nothing, or null.
Result<const TypeName*> link(Program& program);

// A sentence for a name that refers to nothing.
std::string undefined_type(const TypeName& type);

// The `key` and `value` fields of a message marked `map_entry`; otherwise both are null.
std::pair<const Field*, const Field*> map_entry_fields(const Message& message);

}  // namespace tenet::protobuf
