// Sets and maps of strings in the order that a schema's identity depends on.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace tenet {

// Java's String order (by UTF-16 code unit), which canonical text and GUIDs depend on.
// Negative, zero or positive, as `a` comes before, with or after `b`.
int compare_as_utf16(std::string_view a, std::string_view b);

struct Utf16Less {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const {
    return compare_as_utf16(a, b) < 0;
  }
};

namespace api {

using StringSet = std::set<std::string, Utf16Less>;
template <class T>
using StringMap = std::map<std::string, T, Utf16Less>;

}  // namespace api
}  // namespace tenet
