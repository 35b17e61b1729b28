#pragma once

#include <map>
#include <string>

namespace tenet {

// Settings under Confluent's names, such as `schema.registry.url`. Names that the library does not
// know are ignored, so one map can also hold the settings of a Kafka client.
using Properties = std::map<std::string, std::string, std::less<>>;

}  // namespace tenet
