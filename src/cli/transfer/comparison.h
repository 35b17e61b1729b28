// Where two registries answer differently: for a version, an ID or a setting.
#pragma once

#include "cli/transfer/inventory.h"

namespace tenet::cli {

struct Difference {
  std::string what;
  std::string source;  // Empty for something that only the target has.
  std::string target;
  bool is_setting = false;  // Rather than an ID or its content.
};

constexpr auto members_of(api::Of<Difference>) {
  using api::Member;
  return std::tuple{Member{"what", &Difference::what}, Member{"source", &Difference::source},
                    Member{"target", &Difference::target}};
}

struct Comparison {
  std::vector<Difference> differences;
  // Versions whose text is spelled otherwise in the target, where the source's text finds them.
  int64_t reformatted = 0;
};

// `expected` is the source's inventory. The target is read anew, and both are asked for every ID.
Result<Comparison> compare_registries(const Registry& source, const Inventory& expected,
                                      const Registry& target);

}  // namespace tenet::cli
