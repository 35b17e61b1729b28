// C++ names for Avro's. A name that C++ cannot use, or that is taken, gains underscores at its end.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenet::codegen {

// Whether it can be used as it is, inside a namespace.
bool is_usable(std::string_view name);

// Whether a program might have defined it as a macro that we do not know.
bool looks_like_macro(std::string_view name);

// Distinct identifiers for the names in one struct or enum. Names that need no change keep it.
std::vector<std::string> identifiers_for(std::span<const std::string> names,
                                         std::set<std::string> taken = {});

struct TypeName {
  std::string space;  // "fleet::v1", or empty.
  std::string name;

  [[nodiscard]] std::string qualified() const {
    return (space.empty() ? "" : "::" + space) + "::" + name;
  }
};

// By full Avro name. Where a type and a namespace have one name, the namespace keeps it.
std::map<std::string, TypeName> type_names_for(const std::set<std::string>& full_names,
                                               std::string_view outer_namespace);

}  // namespace tenet::codegen
