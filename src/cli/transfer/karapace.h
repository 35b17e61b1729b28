// Where a plain copy of Karapace's answers would behave otherwise than Karapace does.
#pragma once

#include "cli/transfer/inventory.h"

namespace tenet::cli {

// Leaves any other registry's inventory as it is.
void adapt_if_karapace(Inventory& inventory);

}  // namespace tenet::cli
