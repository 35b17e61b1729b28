#include "format/incompatibility.h"

namespace tenet {

std::string_view CheckOptions::reader_side() const {
  return direction == Direction::backward ? "new" : "old";
}

std::string_view CheckOptions::writer_side() const {
  return direction == Direction::backward ? "old" : "new";
}

}  // namespace tenet
