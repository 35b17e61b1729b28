#include "server/routes.h"

#include <algorithm>

#include "base/text.h"

namespace tenet::server {
namespace {

using Pattern = std::vector<std::string_view>;

const std::vector<Pattern>& patterns() {
  static const std::vector<Pattern> all = [] {
    std::vector<Pattern> made;
    for (const Route& route : route_table()) {
      std::erase(made.emplace_back(split(route.path, '/')), "");
    }
    return made;
  }();
  return all;
}

bool matches(const Pattern& pattern, Segments path) {
  return std::ranges::equal(pattern, path, [](std::string_view expected, std::string_view given) {
    return expected.front() == '{' || expected == given;
  });
}

}  // namespace

const std::vector<Route>& route_table() {
  static const std::vector<Route> table = [] {
    std::vector<Route> rows;
    const std::initializer_list<Routes> parts = {
        schema_routes(),   // The busiest first: a request is matched against each row in turn.
        subject_routes(),  //
        compatibility_routes(),  //
        explain_routes(),        //
        config_routes(),         //
        association_routes(),    //
        transfer_routes(),       //
        service_routes(),        //
        cluster_routes(),        //
        plan_routes(),           //
        ui_routes(),             //
        sign_in_routes(),        //
        management_routes(),     //
        search_routes(),         //
        audit_routes(),          //
        user_routes(),           //
        topic_routes(),          //
    };
    for (const Routes part : parts) {
      rows.insert(rows.end(), part.begin(), part.end());
    }
    return rows;
  }();
  return table;
}

const Route* find_route(std::string_view method, Segments path) {
  if (method == "HEAD") method = "GET";
  const Route* route = route_table().data();
  for (const Pattern& pattern : patterns()) {
    if (matches(pattern, path) && route->method == method) return route;
    ++route;
  }
  return nullptr;
}

std::string methods_for(Segments path) {
  std::string methods;
  for (const char* method : {"GET", "HEAD", "POST", "PUT", "DELETE"}) {
    if (find_route(method, path) != nullptr) methods.append(method).append(", ");
  }
  return methods.empty() ? methods : methods + "OPTIONS";
}

std::string_view path_parameter(const Route& route, Segments path, std::string_view name) {
  const Pattern& pattern = patterns()[&route - route_table().data()];
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i].front() == '{' && pattern[i].substr(1, pattern[i].size() - 2) == name) {
      return path[i];
    }
  }
  return {};
}

}  // namespace tenet::server
