#include "jsonschema/uri.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace tenet::jsonschema {
namespace {

// Each part keeps its punctuation, so that joining them gives the address back.
struct Address {
  std::string_view scheme, authority, path, query;
};

Address split_address(std::string_view text) {
  const auto take = [&text](size_t count) {
    const std::string_view part = text.substr(0, count);
    text.remove_prefix(part.size());
    return part;
  };
  Address address;
  const size_t mark = text.find_first_of(":/?");
  if (mark != std::string_view::npos && text[mark] == ':') address.scheme = take(mark + 1);
  if (text.starts_with("//")) address.authority = take(text.find_first_of("/?", 2));
  address.path = take(text.find('?'));
  address.query = text;
  return address;
}

std::string without_dot_segments(std::string_view path) {
  const bool absolute = path.starts_with('/');
  const std::vector<std::string_view> segments = split(path.substr(absolute ? 1 : 0), '/');
  std::vector<std::string_view> kept;
  for (const std::string_view segment : segments) {
    if (segment == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (segment != "." && !(segment == ".." && absolute)) {
      kept.push_back(segment);
    }
  }
  if (segments.back() == "." || segments.back() == "..") kept.emplace_back();
  std::string result = absolute ? "/" : "";
  for (size_t i = 0; i < kept.size(); ++i) result.append(i == 0 ? "" : "/").append(kept[i]);
  return result;
}

}  // namespace

UriParts split_fragment(std::string_view uri) {
  const size_t mark = std::min(uri.find('#'), uri.size());
  return {uri.substr(0, mark), uri.substr(std::min(mark + 1, uri.size()))};
}

std::string resolve_address(std::string_view base, std::string_view address) {
  if (address.empty()) return std::string(base);
  const Address from = split_address(base);
  Address to = split_address(address);
  std::string path(to.path);
  if (to.scheme.empty() && to.authority.empty()) {
    to.authority = from.authority;
    if (path.empty()) {
      path = from.path;
    } else if (!path.starts_with('/')) {
      const bool bare_host = from.path.empty() && !from.authority.empty();
      path.insert(0, bare_host ? "/" : from.path.substr(0, from.path.rfind('/') + 1));
    }
  }
  std::string result(to.scheme.empty() ? from.scheme : to.scheme);
  return result.append(to.authority).append(without_dot_segments(path)).append(to.query);
}

void append_pointer_token(std::string& pointer, std::string_view name) {
  pointer += '/';
  for (const char c : name) pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string_view(&c, 1);
}

std::string unescaped_pointer_token(std::string_view token) {
  std::string name;
  for (size_t i = 0; i < token.size(); ++i) {
    const std::string_view pair = token.substr(i, 2);
    name += pair == "~1" ? '/' : token[i];
    if (pair == "~0" || pair == "~1") ++i;
  }
  return name;
}

}  // namespace tenet::jsonschema
