#pragma once

#include "api/codec.h"
#include "cli/options.h"

namespace tenet::cli {

// An option whose value is a name of one of the API's enums, in any case.
template <api::Named T>
Options::Setting& add_enum(Options& options, std::string name, std::string value_name,
                           std::optional<T>& target, std::string help) {
  return options.add({std::move(name), std::move(value_name), std::move(help), "",
                      [&target](std::string_view text) -> Status {
                        TENET_ASSIGN(target, api::parse_name<T>(text));
                        return {};
                      }});
}

}  // namespace tenet::cli
