// Records that show a Protobuf reader failing.
#pragma once

#include <span>

#include "explain/protobuf/clash.h"
#include "explain/report.h"

namespace tenet::protobuf::advice {

// Gives each problem an example that libprotobuf has confirmed, or the reason for none.
void illustrate(const Clash& clash, std::span<const Finding> findings,
                std::span<explain::Problem> problems, Budget& budget);

}  // namespace tenet::protobuf::advice
