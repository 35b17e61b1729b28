#include "api/info.h"

#include "cli/registry_options.h"
#include "cli/report_text.h"
#include "cli/table.h"

namespace tenet::cli {
namespace {

Table::Cell cell_of(std::optional<int64_t> number) {
  return number ? Table::Cell(*number) : Table::Cell("-");
}

std::string summary_of(const api::Info& about) {
  const api::KafkaInfo kafka = about.kafka.value_or(api::KafkaInfo());
  std::string store = about.store;
  if (!kafka.topic.empty()) store += fmt::format(", topic {}", kafka.topic);
  if (kafka.fenced == false) store += ", unfenced";
  std::string brokers;
  if (about.kafka) brokers = fmt::format("{} ({})", kafka.bootstrap, kafka.security_protocol);
  if (kafka.reachable == false) brokers += ", unreachable";
  std::string holds;
  if (const auto& counts = about.counts) {
    holds = fmt::format("{}, {}, {}", counted(counts->subjects, "subject"),
                        counted(counts->versions, "version"), counted(counts->schemas, "schema"));
  }
  const int64_t skipped = kafka.skipped_records.value_or(0);
  return labelled_lines(
      {{"Registry", about.url},
       {"Web UI", about.url + "/ui/"},
       {"Version", about.version},
       {"Store", store},
       {"Kafka", brokers},
       {"Holds", holds},
       {"Sign-in", yes_or_no(about.sign_in)},
       {"TLS", yes_or_no(about.tls)},
       {"Writable", yes_or_no(about.writable)},
       {"Problem", about.problem},
       {"Skipped", skipped > 0 ? fmt::format("{} records; the log names them", skipped) : ""}});
}

Status show(const RegistryOptions& registry_options, const OutputStyle& style) {
  TENET_ASSIGN(const Registry registry, registry_options.connect());
  TENET_ASSIGN(const json::Value reply, registry.json(own_request("GET", "/info")));
  if (style.is_json()) return print_json(json::to_text(reply));
  TENET_ASSIGN(const auto about, registry.read<api::Info>(reply));
  Table nodes({"node", "role", "ready", "offset", "lag", "version"});
  for (const api::NodeInfo& node : about.nodes) {
    nodes.add({node.url, std::string(api::name_of(node.role)), yes_or_no(node.ready),
               cell_of(node.offset), cell_of(node.lag), node.version});
  }
  return print_text(summary_of(about) + "\n" + nodes.as_columns());
}

}  // namespace

Exit info(Arguments arguments) {
  Options options("info", "Show a registry's store, and each node's role and lag");
  OutputStyle style(options);
  RegistryOptions registry_options(options);
  options.add_example("tenet info --url http://registry-1:8081");
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  return conclude(show(registry_options, style));
}

}  // namespace tenet::cli
