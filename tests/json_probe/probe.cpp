// Lets the Python tests reach the search for JSON records. Each line of input is
// `{"valid": SCHEMA, "invalid": SCHEMA}`, and its answer `{"record"?: VALUE, "noneExists": BOOL}`.
#include <iostream>

#include "json/parse.h"
#include "json/writer.h"
#include "jsonschema/graph.h"
#include "jsonschema/witness/witness.h"

int main() {
  using namespace tenet;
  for (std::string line; std::getline(std::cin, line);) {
    const json::Value request = json::parse(line).value();
    const auto load = [&](std::string_view key) {
      return jsonschema::load_graph({json::to_text(*request.find(key))}, {}).value();
    };
    const auto valid = load("valid");
    const auto invalid = load("invalid");
    Budget budget(Limits().check_steps);
    const jsonschema::Witness witness =
        jsonschema::WitnessSearch().find({{&valid->root()}, {&invalid->root()}}, budget, 1 << 22);
    std::string reply;
    json::Writer out(reply);
    out.begin_object().key("noneExists").boolean(witness.none_exists);
    if (witness.value) out.key("record").value(*witness.value);
    out.end_object();
    std::cout << reply << '\n' << std::flush;
  }
}
