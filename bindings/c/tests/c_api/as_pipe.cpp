// Reads the pipe's frames and writes its replies, but goes through the C structs for both.

#include <deque>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "check.h"

using nlohmann::json;

// What the structs of one frame point at.
static std::deque<std::shared_ptr<void>> kept;

template <class T>
const T* keep(std::vector<T> items) {
  auto held = std::make_shared<std::vector<T>>(std::move(items));
  kept.push_back(held);
  return held->data();
}

template <class Count, class Read>
auto each(const json& from, const char* key, Count& count, Read read) {
  std::vector<decltype(read(std::string(), json()))> items;
  if (from.contains(key)) {
    for (const auto& item : from[key].items()) items.push_back(read(item.key(), item.value()));
  }
  count = static_cast<Count>(items.size());
  return keep(std::move(items));
}

static HotwitValue value(const std::string& key, const json& from) {
  HotwitValue it = {.name = name(key.c_str())};
  if (from.is_boolean()) it.type = HOTWIT_BOOL, it.number = from.get<bool>();
  if (from.is_number()) it.type = HOTWIT_NUMBER, it.number = from;
  if (from.is_number_unsigned()) it.type = HOTWIT_ID, it.id = from;
  if (from.is_string()) it.type = HOTWIT_TEXT, it.text = text_of(name(from.get<std::string>().c_str()));
  if (from.is_structured()) {
    it.type = from.is_array() ? HOTWIT_LIST : HOTWIT_TABLE;
    it.items = each({{"items", from}}, "items", it.count, value);
  }
  return it;
}

static uint32_t point(const json& from, const char* key, float* to, uint32_t flag) {
  for (int i = 0; from.contains(key) && i < 3; i++) to[i] = from[key][i];
  return from.contains(key) ? flag : 0;
}

static HotwitName named(const std::string&, const json& from) {
  return from.is_string() ? name(from.get<std::string>().c_str()) : 0;
}

static uint64_t id(const std::string&, const json& from) { return from; }

static HotwitEntity entity(const std::string&, const json& from) {
  HotwitEntity it = {
      .id = from["id"], .kind = named("", from.value("kind", json())), .mind = named("", from.value("mind", json()))};
  HotwitExtra extra = {};
  it.flags = point(from, "pos", it.pos, HOTWIT_HAS_POS) | point(from, "facing", it.facing, HOTWIT_HAS_FACING) |
             point(from, "home", extra.home, HOTWIT_HAS_HOME);
  if (from.contains("mind") && !it.mind) it.flags |= HOTWIT_NO_MIND;
  if (from.value("new", false)) it.flags |= HOTWIT_NEW;
  if (from.contains("alive")) it.flags |= from["alive"] ? HOTWIT_ALIVE : HOTWIT_DEAD;
  if (from.contains("preset")) it.flags |= HOTWIT_HAS_PRESETS;
  if (from.contains("values")) it.flags |= HOTWIT_HAS_VALUES;
  if (from.contains("path_m")) it.flags |= HOTWIT_HAS_PATHS;
  if (from.contains("sees")) it.flags |= from["sees"].is_null() ? HOTWIT_SEES_BY_WALLS : HOTWIT_HAS_SEES;
  it.props = each(from, "props", it.prop_count, value);
  extra.presets = each(from, "preset", extra.preset_count, named);
  extra.values = each(from, "values", extra.value_count, value);
  extra.sees = each(from, "sees", extra.see_count, id);
  extra.paths = each(from, "path_m", extra.path_count, [](const std::string& to, const json& metres) {
    return HotwitPath{std::stoull(to), metres};
  });
  it.extra = keep(std::vector{extra});
  return it;
}

static HotwitEvent event(const std::string&, json from) {
  HotwitEvent it = {.name = named("", from["name"])};
  it.flags = point(from, "pos", it.pos, HOTWIT_HAS_POS);
  if (from.contains("target")) it.flags |= HOTWIT_HAS_TARGET, it.target = from["target"];
  if (from.contains("source")) it.flags |= HOTWIT_HAS_SOURCE, it.source = from["source"];
  for (const char* key : {"name", "pos", "target", "source"}) from.erase(key);
  it.data = each({{"data", from}}, "data", it.data_count, value);
  return it;
}

static HotwitDone done(const std::string&, const json& from) {
  const HotwitValue* result = from.contains("result") ? keep(std::vector{value("", from["result"])}) : nullptr;
  return {.op = from["op"], .failed = !from.value("ok", true), .result = result};
}

static HotwitWall wall(const std::string&, const json& from) {
  HotwitWall it = {.height_m = from.value("height_m", 0.0f)};
  point(from, "from", it.from, 0);
  point(from, "to", it.to, 0);
  return it;
}

static json spell(const HotwitValue& it) {
  json many = it.type == HOTWIT_LIST ? json::array() : json::object();
  for (uint32_t i = 0; it.items && i < it.count; i++) {
    (it.type == HOTWIT_LIST ? many[i] : many[it.items[i].key]) = spell(it.items[i]);
  }
  switch (it.type) {
    case HOTWIT_NIL:
      return nullptr;
    case HOTWIT_BOOL:
      return it.number != 0;
    case HOTWIT_NUMBER:
      return it.number;
    case HOTWIT_ID:
      return it.id;
    case HOTWIT_TEXT:
      return it.text;
    default:
      return many;
  }
}

static json spell(const HotwitOperate& it) {
  json spelled = {{"agent", it.agent}, {"name", text_of(it.name)}, {"args", json::object()}};
  for (uint32_t i = 0; i < it.arg_count; i++) spelled["args"][text_of(it.args[i].name)] = spell(it.args[i]);
  if (it.op) spelled["op"] = it.op;
  return spelled;
}

// Takes a seed, and perhaps `--root FOLDER`.
int main(int argc, char** argv) {
  HotwitProject* project;
  HotwitHost* host;
  OK(argc > 3 ? hotwit_project_open(argv[3], &project) : hotwit_project_stock(&project));
  OK(hotwit_host_new(project, std::stoull(argv[1]), &host));
  OK(hotwit_project_free(project));
  for (std::string line; std::getline(std::cin, line); kept.clear()) {
    const json from = json::parse(line);
    json directions = from;
    for (const char* key : {"dt", "set", "remove", "globals", "walls", "events", "done"}) directions.erase(key);
    HotwitFrame frame = {.dt = from["dt"], .flags = from.contains("walls") ? HOTWIT_HAS_WALLS : 0u};
    frame.set = each(from, "set", frame.set_count, entity);
    frame.remove = each(from, "remove", frame.remove_count, id);
    frame.globals = each(from, "globals", frame.global_count, value);
    frame.walls = each(from, "walls", frame.wall_count, wall);
    frame.events = each(from, "events", frame.event_count, event);
    frame.done = each(from, "done", frame.done_count, done);
    frame.directions = each({{"directions", directions}}, "directions", frame.direction_count, value);

    HotwitReply reply;
    OK(hotwit_host_tick(host, &frame, &reply));
    json spelled = {{"tick", reply.tick}, {"time", reply.time}};
    for (size_t i = 0; i < reply.start_count; i++) spelled["start"][i] = spell(reply.start[i]);
    for (size_t i = 0; i < reply.cancel_count; i++) spelled["cancel"][i] = reply.cancel[i];
    for (size_t i = 0; i < reply.signal_count; i++) spelled["signals"][i] = spell(reply.signals[i]);
    for (size_t i = 0; i < reply.order_count; i++) {
      spelled["orders"][i] = {{"squad", reply.orders[i].squad}, {"order", reply.orders[i].order}};
    }
    std::cout << spelled << '\n';
  }
  OK(hotwit_host_free(host));
}
