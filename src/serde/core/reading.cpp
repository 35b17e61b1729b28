#include "serde/core/reading.h"

#include <algorithm>
#include <set>

#include "api/codec.h"
#include "format/format.h"

namespace tenet::serde::detail {

Result<std::shared_ptr<const Reading>> Reading::create(const Setup& setup, const Parsers& parsers,
                                                       const std::optional<api::Content>& reader) {
  TENET_ASSIGN(Catalog made, Catalog::create(setup, Options::Side::reading, parsers));
  auto reading = std::make_shared<Reading>(std::move(made));
  const Catalog& catalog = reading->catalog_;
  if (reader) {
    TENET_ASSIGN(reading->reader_, explained(catalog.parse(*reader), "In the reader schema"));
  }
  for (const auto& [subject, version] : catalog.options().pins) {
    const auto parse = [&](const RegisteredSchema& pinned) {
      return catalog.parse(pinned.content, pinned.subject);
    };
    TENET_ASSIGN(reading->pinned_[subject],
                 explained(catalog.provider().by_version(subject, version).and_then(parse),
                           fmt::format("In the setting schemaversion.{}", excerpt(subject))));
  }
  return reading;
}

Reading::Reading(Catalog catalog)
    : catalog_(std::move(catalog)),
      cache_(catalog_.options().cache_capacity, catalog_.provider(),
             catalog_.options().state_life) {}

Result<const Reading::Plan*> Reading::find_plan(const CacheKey& key, std::string_view topic,
                                                const Framed& framed,
                                                const Describer& describe) const {
  const auto load = [&](const std::shared_ptr<const void>& expired) -> Result<Cache::Loaded> {
    const auto old = std::static_pointer_cast<const Plan>(expired);
    TENET_ASSIGN(const SharedPlan plan,
                 old ? follow_latest({.use = old->use,
                                      .writer = old->writer,
                                      .followed_subject = old->followed_subject,
                                      .record_name = old->record_name},
                                     old)
                     : load_plan(topic, framed, describe));
    return Cache::Loaded{
        plan, plan->followed_subject.empty() ? std::nullopt : catalog_.options().latest_life,
        plan->use};
  };
  TENET_ASSIGN(const void* plan, cache_.fill(key, std::cref(load)));
  return static_cast<const Plan*>(plan);
}

Result<const Reading::Plan*> Reading::plan_for_name(const Plan& first, std::string_view topic,
                                                    const Framed& framed) const {
  const std::string name = first.writer->record_name(&framed);
  // With no name the indexes are damaged, which any decoder reports.
  if (name.empty() || name == first.record_name) return &first;
  const std::string scope = fmt::format("{} {}", topic, name);  // No topic has a space.
  if (const void* plan = cache_.find(scope, nullptr, framed.writer))
    return static_cast<const Plan*>(plan);
  return find_plan({scope, nullptr, framed.writer}, topic, framed,
                   [] { return Result<SharedModel>(); });
}

Result<Reading::SharedPlan> Reading::load_plan(std::string_view topic, const Framed& framed,
                                               const Describer& describe) const {
  std::string subject;
  if (!topic.empty()) {
    TENET_ASSIGN(subject, catalog_.topic_subject(topic));
  }
  TENET_ASSIGN(const RegisteredSchema writer, catalog_.by_id(framed.writer.unpacked(), subject));
  Plan plan{.use = {framed.writer.unpacked(), subject}};
  TENET_ASSIGN(plan.writer,
               catalog_.parse(writer.content, writer.subject.empty() ? subject : writer.subject));
  TENET_ASSIGN(plan.reader, describe());
  if (!plan.reader) plan.reader = reader_;
  if (plan.reader) return completed(std::move(plan));

  Result<std::string> named = subject;
  if (subject.empty() && (!pinned_.empty() || catalog_.options().follows_latest())) {
    std::string name = plan.writer->record_name(&framed);
    named = catalog_.record_subject(topic, name);
    if (plan.writer->format() == Format::protobuf) plan.record_name = std::move(name);
  }
  TENET_ASSIGN(plan.reader, pinned_reader(writer, *plan.writer, named.value_or("")));
  if (plan.reader) return completed(std::move(plan));
  if (catalog_.options().follows_latest()) {
    TENET_ASSIGN(plan.followed_subject, std::move(named));
    return follow_latest(std::move(plan), nullptr);
  }
  plan.reader = plan.writer;
  return completed(std::move(plan));
}

Result<Reading::SharedPlan> Reading::follow_latest(Plan plan, SharedPlan old) const {
  TENET_ASSIGN(const RegisteredSchema latest, catalog_.latest(plan.followed_subject));
  if (old && old->followed_id == latest.id) return old;
  TENET_ASSIGN(plan.reader, catalog_.parse(latest.content, latest.subject));
  plan.followed_id = latest.id;
  return completed(std::move(plan));
}

Result<Reading::SharedPlan> Reading::completed(Plan plan) const {
  if (plan.reader->format() != plan.writer->format()) {
    return fail(Code::incompatible_schema, "The record is {}, but the reader schema is {}",
                api::name_of(plan.writer->format()), api::name_of(plan.reader->format()));
  }
  TENET_ASSIGN(plan.decoder, plan.reader->decoder(*plan.writer, catalog_.options()));
  return std::make_shared<const Plan>(std::move(plan));
}

Result<SharedModel> Reading::pinned_reader(const RegisteredSchema& writer, const Model& model,
                                           const std::string& topic_subject) const {
  if (pinned_.empty()) return nullptr;
  TENET_ASSIGN(std::vector<std::string> holders, holders_of(writer, model, topic_subject));
  if (std::ranges::count(holders, topic_subject) > 0) holders = {topic_subject};
  std::erase_if(holders, [&](const std::string& subject) { return !pinned_.contains(subject); });
  if (holders.size() <= 1) return holders.empty() ? nullptr : pinned_.at(holders.front());
  return fail(Code::invalid_setting,
              "The record's schema is under both '{}' and '{}': keep one schemaversion setting",
              excerpt(holders[0]), excerpt(holders[1]));
}

Result<std::vector<std::string>> Reading::holders_of(const RegisteredSchema& writer,
                                                     const Model& model,
                                                     const std::string& topic_subject) const {
  SchemaProvider& provider = catalog_.provider();
  if (writer.id) return provider.subjects_of(*writer.id, topic_subject);
  // A GUID leads to no subject, so each one that matters is asked for the schema.
  std::set<std::string> candidates = {topic_subject};
  for (const auto& [subject, reader] : pinned_) candidates.insert(subject);
  candidates.erase("");
  std::vector<std::string> holders;
  for (const std::string& subject : candidates) {
    auto held = provider.by_content(subject, writer.content, catalog_.matching(model));
    if (held) holders.push_back(subject);
    if (!held && http_status(held.error().code) != 404) return Failure(std::move(held.error()));
  }
  return holders;
}

}  // namespace tenet::serde::detail
