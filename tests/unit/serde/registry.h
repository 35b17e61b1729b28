// A real registry inside the test's process, and the schemas that the tests share.
#pragma once

#include <filesystem>
#include <memory>

#include <tenet/client.h>
#include <tenet/serde/provider.h>
#include <tenet/serde/text.h>

#include "support/results.h"

namespace tenet::server {
class Server;
}

namespace tenet::test {

constexpr const char* sensor1 = R"({"type":"record","name":"Sensor","namespace":"plant","fields":[
    {"name":"serial","type":"string"}]})";
constexpr const char* sensor2 = R"({"type":"record","name":"Sensor","namespace":"plant","fields":[
    {"name":"serial","type":"string"},{"name":"floor","type":"int","default":-1}]})";
constexpr const char* load = R"({"$schema":"http://json-schema.org/draft-07/schema#","title":"Load",
    "type":"object","required":["load_id"],"properties":{"load_id":{"type":"string"},
    "origin":{"type":"string"},"pallets":{"type":"integer"}}})";
constexpr const char* tick = R"(syntax = "proto3"; message Tick { string id = 1; int32 n = 2; })";

api::Content avro_schema(std::string text, std::vector<Reference> references = {});
api::Content json_schema(std::string text, std::vector<Reference> references = {});
api::Content proto_schema(std::string text, std::vector<Reference> references = {});

// From "00 04 53".
std::string from_hex(std::string_view digits);
// Magic byte 0 and the ID, then the bytes.
std::string with_id(int32_t id, std::string_view hex_body = {});
// How often this thread has called `operator new`.
size_t allocations();

class Folder {
 public:
  Folder();
  ~Folder();

  void write(const std::string& name, std::string_view text) const;

  std::filesystem::path path;
};

class WithRegistry : public testing::Test {
 protected:
  WithRegistry();
  ~WithRegistry() override;

  // With the registry's address and no waits between retries.
  [[nodiscard]] Properties settings(Properties more = {}) const;
  [[nodiscard]] serde::Setup setup(Properties more = {}) const {
    return {settings(std::move(more))};
  }
  [[nodiscard]] Client client() const { return must(Client::create(settings())); }
  // Returns the ID.
  int32_t add(std::string_view subject, const api::Content& content) const;  // NOLINT(*-nodiscard)
  // As its metrics count them.
  [[nodiscard]] int requests() const;
  std::string post(std::string_view path, std::string body) const;  // NOLINT(*-nodiscard)
  void stop();

  // One record through a new serializer or deserializer.
  static Result<std::string> send(const serde::Setup& how, const api::Content& schema,
                                  std::string_view json, std::string_view topic = "t");
  static Result<std::string> receive(const serde::Setup& how, std::string_view bytes,
                                     std::string_view topic = "t");

  std::string url_;

 private:
  Folder folder_;
  std::unique_ptr<server::Server> server_;
};

}  // namespace tenet::test
