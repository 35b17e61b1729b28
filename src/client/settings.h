// How to reach a registry, read from Confluent's setting names.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <tenet/properties.h>
#include <tenet/result.h>

namespace tenet::client {

struct Login {
  std::string user;
  std::string password;
};

struct Endpoint {
  std::string url;  // With no credentials and no final slash, so fit for messages.
  std::optional<Login> login;
};

// Paths of PEM files; empty if not set.
struct Tls {
  std::string authority;
  std::string certificate;
  std::string key;
  std::string key_password;
  bool verify_certificate = true;
  bool verify_host = true;
};

struct Settings {
  std::vector<Endpoint> endpoints;
  bool random_start = false;
  int32_t retries = 0;
  std::chrono::milliseconds retry_wait{};
  std::chrono::milliseconds longest_retry_wait{};
  std::chrono::milliseconds connect_timeout{};
  std::chrono::milliseconds read_timeout{};
  size_t max_reply_bytes = 0;
  std::string proxy;
  std::vector<std::string> headers;  // As `Name: value`. They may hold a token.
  Tls tls;

  static Result<Settings> from(const Properties& properties);
};

// The value of `name="value"` or `name='value'` in a JAAS entry.
std::optional<std::string> jaas_option(std::string_view entry, std::string_view name);

}  // namespace tenet::client
