// The items that take a registry from one inventory to another.
#pragma once

#include "cli/transfer/inventory.h"

namespace tenet::cli {

enum class Removals { left_out, included };

// In an order in which they can be stored one after another.
std::vector<registry::Item> changes_between(const Inventory& before, const Inventory& after,
                                            Removals removals);

}  // namespace tenet::cli
