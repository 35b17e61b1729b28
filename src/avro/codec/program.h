// A plan, with a Move for each of its steps.
#pragma once

#include <vector>

#include <tenet/avro/detail/move.h>

#include "avro/codec/layout.h"
#include "avro/plan.h"

namespace tenet::avro::detail {

// Points into itself and into both schemas.
struct Program {
  Program(Plan resolved, const Layout& writer, const Layout& reader);
  Program(const Program&) = delete;

  [[nodiscard]] const Move& root() const { return moves[plan.root]; }

  Plan plan;
  std::vector<Move> moves;
  std::vector<FieldMove> field_table;
  std::vector<const Move*> branch_table;
};

}  // namespace tenet::avro::detail
