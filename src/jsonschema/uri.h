// URI references and JSON Pointers. Schemas in use have addresses that no URL parser accepts, so
// nothing here refuses its input.
#pragma once

#include <string>
#include <string_view>

namespace tenet::jsonschema {

struct UriParts {
  std::string_view address;
  std::string_view fragment;  // Without the `#`.
};

UriParts split_fragment(std::string_view uri);

// RFC 3986, section 5.2, for addresses with no fragment. `base` may be relative or empty.
std::string resolve_address(std::string_view base, std::string_view address);

// Appends a slash and `name`, escaped.
void append_pointer_token(std::string& pointer, std::string_view name);
std::string unescaped_pointer_token(std::string_view token);

}  // namespace tenet::jsonschema
