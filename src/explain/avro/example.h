// Records that show an Avro reader failing.
#pragma once

#include <tenet/avro/binary.h>

#include "explain/avro/clash.h"
#include "explain/avro/samples.h"
#include "explain/report.h"

namespace tenet::avro::advice {

class ExampleMaker {
 public:
  ExampleMaker(const Clash& clash, Budget& budget);

  // Gives the problem an example that the codec has refused to read, or the reason for none.
  void illustrate(const Finding& finding, explain::Problem& problem);

 private:
  bool illustrate(const Route& route, explain::Problem& problem);
  std::optional<json::Value> breaking_value(const Step& step, size_t depth);
  std::optional<json::Value> readable_value(const Step& step, size_t depth);
  std::optional<json::Value> record_around(const Step& record, uint32_t field, json::Value value,
                                           size_t depth);
  std::optional<json::Value> record_along(const Route& route, json::Value value, size_t depth);

  const Clash& clash_;
  Budget& budget_;
  Samples samples_;
  RouteFinder routes_;
  Result<Decoder> decoder_;
};

}  // namespace tenet::avro::advice
