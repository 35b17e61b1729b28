// A failed Avro check, with the ways through its plan to each step that fails.
#pragma once

#include <functional>
#include <unordered_map>

#include "avro/findings.h"

namespace tenet::avro::advice {

struct Clash {
  const Schema& reader;
  const Schema& writer;
  const Plan& plan;
  CheckOptions options;
  bool both_directions;
  bool transitive;

  [[nodiscard]] bool is_backward() const { return options.direction == Direction::backward; }
  [[nodiscard]] const Schema& newer() const { return is_backward() ? reader : writer; }
  [[nodiscard]] const Schema& older() const { return is_backward() ? writer : reader; }
  [[nodiscard]] NodeId new_type(const Step& step) const {
    return is_backward() ? step.reader : step.writer;
  }
  [[nodiscard]] NodeId old_type(const Step& step) const {
    return is_backward() ? step.writer : step.reader;
  }
};

// From a step into its part at `position`.
struct Hop {
  const Step* step;
  uint32_t position;
};

// From the plan's root to a step that fails.
struct Route {
  std::vector<Hop> hops;
  const Step* end;
};

class RouteFinder {
 public:
  using Filter = std::function<bool(const Step&)>;

  // Routes pass only through steps that `admits`.
  RouteFinder(const Plan& plan, Filter admits, Budget& budget);

  // The shortest routes to the causes of a finding, nearest first. That is the finding's own step,
  // unless it is a union, whose finding does not say what is wrong inside the branch.
  std::vector<Route> to_causes(const Finding& finding, size_t max_routes);

 private:
  // The steps that can be reached from one, breadth first.
  struct Reach {
    std::vector<StepId> order;
    std::unordered_map<StepId, Hop> last_hops;
  };

  Reach reach_from(StepId start, const Filter& admits);
  void append_hops(const Reach& reach, StepId end, std::vector<Hop>& hops);

  const Plan& plan_;
  Filter admits_;
  Budget& budget_;
  Reach from_root_;
};

}  // namespace tenet::avro::advice
