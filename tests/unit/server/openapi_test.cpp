#include "server/openapi.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <gtest/gtest.h>

#include "json/parse.h"
#include "server/routes.h"

namespace tenet::server {
namespace {

using Operations = std::set<std::string>;

Operations documented() {
  const json::Value document = json::parse(openapi_document()).value();
  Operations operations;
  for (const auto& [path, item] : *document.find("paths")->if_object()) {
    for (const auto& [key, operation] : *item.if_object()) {
      if (key == "parameters") continue;
      std::string method = key;
      for (char& letter : method) letter = static_cast<char>(std::toupper(letter));
      operations.insert(method.append(" ").append(path));
    }
  }
  return operations;
}

Operations served() {
  Operations operations;
  for (const Route& route : route_table()) {
    operations.insert(std::string(route.method).append(" ").append(route.path));
  }
  return operations;
}

Operations missing(const Operations& wanted, const Operations& present) {
  Operations rest;
  std::ranges::set_difference(wanted, present, std::inserter(rest, rest.end()));
  return rest;
}

TEST(OpenApi, DescribesEveryRoute) { EXPECT_EQ(missing(served(), documented()), Operations()); }

TEST(OpenApi, DescribesNothingElse) { EXPECT_EQ(missing(documented(), served()), Operations()); }

}  // namespace
}  // namespace tenet::server
