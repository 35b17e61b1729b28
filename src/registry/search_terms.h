// What a search looks at in a schema.
#pragma once

#include "registry/schema.h"

namespace tenet::registry {

// Each member has one term to a line.
struct SearchTerms {
  std::string fields;
  std::string types;
  std::string docs;
};

// It skims the text, so needs no references and takes a fraction of the time of parsing.
SearchTerms search_terms_of(const Body& body);

}  // namespace tenet::registry
