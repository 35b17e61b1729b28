#include <algorithm>
#include <fstream>

#include "auth/trust.h"
#include "cli/registry_options.h"
#include "cli/table.h"

namespace tenet::cli {
namespace {

struct Wanted {
  std::string format = "pem";
  std::string file;
  std::string password{auth::usual_truststore_password};
  std::string fingerprint;
};

bool is_same_fingerprint(std::string a, std::string b) {
  std::erase(a, ':');
  std::erase(b, ':');
  return equals_ignoring_case(a, b);
}

// Whoever answers may be an impostor until the fingerprint has matched, so it gets no credentials.
Result<Registry> unverified(const Registry& registry) {
  Properties properties;
  for (const auto& [name, value] : registry.properties()) {
    if (name.find("proxy.") != std::string::npos) properties.emplace(name, value);
  }
  properties["schema.registry.url"] = registry.url();
  properties["schema.registry.enable.ssl.certificate.verification"] = "false";
  return Registry::open(std::move(properties));
}

Result<auth::Trust> fetch(const RegistryOptions& options, const std::string& fingerprint) {
  TENET_ASSIGN(Registry registry, options.connect());
  if (!fingerprint.empty()) {
    TENET_ASSIGN(registry, unverified(registry));
  }
  TENET_ASSIGN(const std::string pem, registry.send(own_request("GET", "/certs/ca.pem")));
  TENET_ASSIGN(auth::Trust trust, auth::Trust::read(pem));
  if (fingerprint.empty() || is_same_fingerprint(fingerprint, trust.fingerprint)) return trust;
  return fail(Code::bad_reply, "The CA from {} has another fingerprint: {}", registry.url(),
              trust.fingerprint);
}

Status save(const auth::Trust& trust, Wanted wanted, bool as_json) {
  const bool is_pem = wanted.format == "pem";
  if (!is_pem && wanted.file.empty()) wanted.file = "truststore.p12";
  if (wanted.file.empty() && !as_json) return print_text(trust.pem);
  if (!wanted.file.empty()) {
    TENET_ASSIGN(const std::string content, is_pem ? trust.pem : trust.truststore(wanted.password));
    if (!(std::ofstream(wanted.file, std::ios::binary) << content << std::flush)) {
      return fail(Code::io_failed, "Cannot write {}: {}", wanted.file,
                  std::generic_category().message(errno));
    }
  }
  const std::string password = is_pem ? "" : wanted.password;
  if (!as_json) {
    return print_text(labelled_lines(
        {{"File", wanted.file}, {"Password", password}, {"Fingerprint", trust.fingerprint}}));
  }
  api::StringMap<std::string> result = {{"file", wanted.file},
                                        {"password", password},
                                        {"fingerprint", trust.fingerprint},
                                        {"pem", trust.pem}};
  std::erase_if(result, [](const auto& member) { return member.second.empty(); });
  return print_json(api::to_json(result));
}

}  // namespace

Exit certs(Arguments arguments) {
  Wanted wanted;
  Options options("certs", "Fetch the certificate that the registry's clients should trust");
  options.add_choice("format", {"pem", "p12"}, wanted.format, "p12 is a truststore for Java");
  options.add_text("out", "FILE", wanted.file,
                   "Where to write it; by default standard output, or truststore.p12");
  options.add_text("password", "TEXT", wanted.password, "The truststore's password");
  options.add_text("fingerprint", "SHA256", wanted.fingerprint,
                   "Trust the CA if it has this fingerprint, which the server logs at its start");
  OutputStyle style(options);
  RegistryOptions registry(options);
  options.add_example("tenet certs --url https://registry:8081 --fingerprint 5E:...:C4 > ca.pem");
  options.add_example("tenet certs --format p12");
  if (const auto exit = options.parse(arguments)) return *exit;
  return conclude(fetch(registry, wanted.fingerprint).and_then([&](const auth::Trust& trust) {
    return save(trust, wanted, style.is_json());
  }));
}

}  // namespace tenet::cli
