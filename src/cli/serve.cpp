#include <csignal>

#include <sched.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "cli/options.h"
#include "cli/seconds_option.h"
#include "cli/serve_access.h"
#include "cli/serve_kafka.h"
#include "http/url.h"
#include "server/server.h"
#include "server/version.h"

namespace tenet::cli {
namespace {

enum class LogLevel { debug, info, warning, error };

constexpr auto names_of(LogLevel) {
  return std::to_array<std::string_view>({"debug", "info", "warning", "error"});
}

template <class Enum>
void add_choice(Options& options, const char* name, Enum& target, const char* help) {
  options.add({name, "LEVEL", help, std::string(api::name_of(target)),
               [&target](std::string_view text) -> Status {
                 TENET_ASSIGN(target, api::parse_name<Enum>(text));
                 return {};
               }});
}

void add_listen(Options& options, http::ServerOptions& http) {
  options.add({"listen", "HOST:PORT", "The address to serve on; port 0 picks a free one",
               fmt::format("{}:{}", http.host, http.port),
               [&http](std::string_view text) -> Status {
                 const http::Authority address = http::split_authority(text);
                 const auto port = parse_integer<uint16_t>(address.port);
                 if (!port || address.host.empty()) {
                   return fail(Code::bad_request, "'{}' is not HOST:PORT", text);
                 }
                 http.host = address.host;
                 http.port = *port;
                 return {};
               }});
}

// The ceilings keep recursion within a thread's stack, and a schema within a row of the store.
void add_limits(Options& options, Limits& limits) {
  constexpr size_t large = 128 << 20;
  options.add_number("max-schema-bytes", limits.schema_bytes, large, "A schema's text");
  options.add_number("max-request-bytes", limits.request_bytes, 2 * large, "A request's body");
  options.add_number("max-header-bytes", limits.header_bytes, large,
                     "A request's line and headers");
  options.add_number("max-json-depth", limits.json_depth, 2000, "Nesting of JSON");
  options.add_number("max-message-depth", limits.message_depth, 500, "Nesting of messages");
  options.add_number("max-named-types", limits.named_types, large, "Named types in a schema");
  options.add_number("max-fields", limits.fields, large, "Fields in a type");
  options.add_number("max-union-branches", limits.union_branches, large, "Branches of a union");
  options.add_number("max-enum-symbols", limits.enum_symbols, large, "Symbols of an enum");
  options.add_number("max-references", limits.references, large, "A schema's direct references");
  options.add_number("max-reference-closure", limits.reference_closure, large,
                     "Schemas reached through references");
  options.add_number("max-reference-depth", limits.reference_depth, 1000, "A chain of references");
  options.add_number("max-check-steps", limits.check_steps, size_t{1} << 40,
                     "Work for one request's checks; the default is a few seconds");
}

void declare(Options& options, server::Settings& settings, LogLevel& log_level) {
  add_listen(options, settings.http);
  options.add_text("data", "DIR", settings.data_folder, "The folder of the store");
  options.add_number("threads", settings.http.threads, 256, "Threads that answer requests");
  options.add_switch("allow-anonymous", settings.http.beyond_loopback,
                     "Serve beyond loopback, to anyone who can connect");
  options.add_list("allowed-hosts", "HOST", settings.allowed_hosts,
                   "Names besides loopback ones that clients may call this registry by");
  options.add_list("allowed-origins", "URL", settings.allowed_origins,
                   "Other web origins whose pages may use this registry");
  add_choice(options, "compatibility", settings.rules.default_level,
             "The level where no config sets one");
  options.add_switch("lock-modes", settings.rules.modes_locked, "Refuse every change of mode");
  options.add_number("cache-bytes", settings.cache_bytes, size_t{1} << 40,
                     "Memory for parsed and recently submitted schemas");
  add_seconds(options, "idle-timeout", settings.http.idle_timeout,
              "How long a connection may wait between requests");
  add_seconds(options, "request-timeout", settings.http.request_timeout,
              "How long a client may take to send a request, or stall a reply");
  add_choice(options, "log-level", log_level, "debug (every request), info, warning or error");
  add_limits(options, settings.http.limits);
  options.add_number("max-metadata-bytes", settings.rules.metadata_bytes, 16 << 20,
                     "The metadata and rules of a schema or config");
}

// The cores that this process may use, which in a container can be far fewer than the machine's.
size_t default_threads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) return 1;
  return std::min(CPU_COUNT(&cores), 8);
}

void start_logging(LogLevel level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("tenet"));
  spdlog::set_pattern("%Y-%m-%dT%T.%eZ %l %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(std::string(api::name_of(level))));
}

// Before any thread starts, so that all inherit the mask. Returns the signals that mean "stop".
sigset_t prepare_process() {
  // A closed socket and a file at its size limit are errors to handle, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // The parsers' depth limits assume this much stack, whatever `ulimit -s` says.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 32 << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);

  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGINT);
  sigaddset(&stop, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
  return stop;
}

}  // namespace

Exit serve(Arguments arguments) {
  server::Settings settings;
  settings.http.threads = default_threads();
  LogLevel log_level = LogLevel::info;
  Options options("serve", "Run the registry until it is interrupted",
                  Options::Sources::flags_variables_and_file);
  declare(options, settings, log_level);
  AccessOptions access(options, settings);
  ServeKafkaOptions kafka(options);
  if (const std::optional<Exit> exit = options.parse(arguments)) return *exit;
  if (const Status agreed = access.apply(kafka.advertised_url()); !agreed) return conclude(agreed);
  if (const Status agreed = kafka.apply(settings); !agreed) return conclude(agreed);

  start_logging(log_level);
  const sigset_t stop = prepare_process();
  Result<std::unique_ptr<server::Server>> running = server::Server::start(settings);
  if (!running) return report(running.error());
  spdlog::info("Tenet {} is ready", server::version());
  fmt::print("Tenet is listening on {0}\nThe web UI is at {0}/ui/\n", (*running)->url());
  std::fflush(stdout);

  int received = 0;
  sigwait(&stop, &received);
  spdlog::info("Stopping");
  running->reset();
  spdlog::info("Stopped");
  return conclude(kafka.outcome().and_then([&] { return access.outcome(); }));
}

}  // namespace tenet::cli
