#include "registry.h"

#include <cstdlib>
#include <fstream>

#include "base/text.h"
#include "client/transport.h"
#include "server/server.h"

namespace {
thread_local size_t allocation_count = 0;
}

void* operator new(size_t size) {
  ++allocation_count;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocation_count;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace tenet::test {

size_t allocations() { return allocation_count; }

api::Content avro_schema(std::string text, std::vector<Reference> references) {
  return {{Format::avro, std::move(references)}, std::move(text)};
}
api::Content json_schema(std::string text, std::vector<Reference> references) {
  return {{Format::json, std::move(references)}, std::move(text)};
}
api::Content proto_schema(std::string text, std::vector<Reference> references) {
  return {{Format::protobuf, std::move(references)}, std::move(text)};
}

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (const std::string_view pair : split(digits, ' ')) {
    if (!pair.empty()) bytes += static_cast<char>(std::stoi(std::string(pair), nullptr, 16));
  }
  return bytes;
}

std::string with_id(int32_t id, std::string_view hex_body) {
  std::string bytes(1, '\0');
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(id >> shift);
  return bytes + from_hex(hex_body);
}

Folder::Folder()
    : path(std::filesystem::temp_directory_path() / ("tenet-" + Guid::random().text())) {
  std::filesystem::create_directory(path);
}

Folder::~Folder() { std::filesystem::remove_all(path); }

void Folder::write(const std::string& name, std::string_view text) const {
  std::ofstream(path / name) << text;
}

WithRegistry::WithRegistry() {
  server::Settings chosen;
  chosen.http.port = 0;
  chosen.data_folder = folder_.path / "data";
  server_ = must(server::Server::start(chosen));
  url_ = server_->url();
}

WithRegistry::~WithRegistry() = default;

Properties WithRegistry::settings(Properties more) const {
  more.insert({{"schema.registry.url", url_}, {"retries.wait.ms", "0"}});
  return more;
}

int32_t WithRegistry::add(std::string_view subject, const api::Content& content) const {
  return *must(client().register_schema(subject, content)).id;
}

int WithRegistry::requests() const {
  client::Transport transport(must(client::Settings::from(settings())));
  const std::string metrics = must(transport.send({"GET", "/metrics"}));
  int total = 0;
  for (const std::string_view line : split(metrics, '\n')) {
    if (line.starts_with("tenet_http_requests_total{") && line.find("/metrics") == line.npos) {
      total += *parse_integer<int>(split(line, ' ').back());
    }
  }
  return total;
}

std::string WithRegistry::post(std::string_view path, std::string body) const {
  client::Transport transport(must(client::Settings::from(settings())));
  return must(transport.send(client::Request("POST", path).with_body(std::move(body))));
}

void WithRegistry::stop() { server_.reset(); }

Result<std::string> WithRegistry::send(const serde::Setup& how, const api::Content& schema,
                                       std::string_view json, std::string_view topic) {
  TENET_ASSIGN(const auto serializer, serde::TextSerializer::create(how, {schema}));
  std::string bytes;
  const auto sent = serializer.serialize(topic, json, bytes);
  EXPECT_TRUE(sent || bytes.empty());
  TENET_TRY(sent);
  return bytes;
}

Result<std::string> WithRegistry::receive(const serde::Setup& how, std::string_view bytes,
                                          std::string_view topic) {
  TENET_ASSIGN(const auto deserializer, serde::TextDeserializer::create(how));
  std::string json;
  const auto decoded = deserializer.deserialize({topic, bytes}, json);
  EXPECT_TRUE(decoded || json.empty());
  TENET_TRY(decoded);
  return json;
}

}  // namespace tenet::test
