// What to change in the newer Avro schema so that one step no longer fails.
#pragma once

#include "explain/avro/clash.h"
#include "explain/avro/samples.h"
#include "explain/avro/schema_text.h"

namespace tenet::avro::advice {

struct Remedy {
  std::string sentence;
  std::function<void(SchemaText&)> edit;  // Empty if no edit is mechanical.
};

class Adviser {
 public:
  Adviser(const Clash& clash, Budget& budget);

  // Its edit is valid for as long as the clash.
  Remedy remedy(Route route);

 private:
  struct Place;

  [[nodiscard]] Place place_of(const Route& route) const;
  Remedy for_cause(const Route& route);
  Remedy for_added_field(const Route& route);
  Remedy for_dropped_field(const Step& step);
  Remedy for_aliases(const Step& step);
  Remedy for_symbols(const Step& step);
  Remedy for_renamed_type(NodeId new_type, NodeId old_type);
  Remedy for_other_type(Route route);
  Remedy for_logical_type(const Route& route);

  const Field* earlier_name(const Step& record, uint32_t field);
  bool is_renamed(NodeId new_type, NodeId old_type);
  std::optional<std::pair<NodeId, NodeId>> renamed_branch(const Step& step);

  const Clash& clash_;
  Budget& budget_;
  Samples reader_samples_;
  std::unordered_set<std::string_view> new_names_;
  std::unordered_set<std::string_view> old_names_;
};

}  // namespace tenet::avro::advice
