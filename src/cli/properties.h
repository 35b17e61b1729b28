// Settings as Kafka's own programs take them: `name=value` flags over a Java properties file.
// Values may be passwords, so no error quotes one.
#pragma once

#include <tenet/properties.h>

#include "cli/options.h"

namespace tenet::cli {

// Of names that repeat, the last counts. An error starts with the line's number.
Result<Properties> parse_properties(std::string_view text);

// A repeatable `--name NAME=VALUE`, which overwrites what `target` holds.
Options::Setting& add_property_flag(Options& options, std::string name, Properties& target,
                                    std::string help);
// `--name FILE`. Declare it before the flag that should beat it.
Options::Setting& add_properties_file(Options& options, std::string name, Properties& target,
                                      std::string help);
// `--name VALUE`, short for one property.
Options::Setting& add_property_alias(Options& options, std::string name, std::string value_name,
                                     Properties& target, std::string property, std::string help);

// Sets a property that is still absent: to the variable if that is set, or else to `fallback`.
void default_property(Properties& properties, const char* name, const char* variable,
                      const char* fallback);

}  // namespace tenet::cli
