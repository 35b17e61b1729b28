// What a search looks at in a schema.
#pragma once

#include "registry/schema.h"

namespace tenet::registry {

// One term to a line: the fields' names, then the types' names, then the docs.
struct SearchTerms {
  std::string lines;
  size_t types_at = 0;
  size_t docs_at = 0;

  [[nodiscard]] std::string_view kind_at(size_t position) const {
    return position < types_at ? "field" : position < docs_at ? "type" : "doc";
  }
};

// It skims the text, so needs no references and takes a fraction of the time of parsing.
SearchTerms search_terms_of(const Body& body);

}  // namespace tenet::registry
