// Everything but the frames themselves: reloading, hooks, snapshots, runs, presets, packs and the editor.
// Its argument is a folder from `hotwit new`, in which `hotwit pack` has been run.

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>
#include <thread>

#include "duel.h"

static std::filesystem::path folder;

static std::string read(const char* file) {
  std::stringstream text;
  text << std::ifstream(folder / file, std::ios::binary).rdbuf();
  return text.str();
}

static HotwitHost* open_host() {
  HotwitProject* project;
  HotwitHost* host;
  OK(hotwit_project_open(folder.string().c_str(), &project));
  OK(hotwit_host_new(project, 1, &host));
  OK(hotwit_project_free(project));
  return host;
}

static HotwitReply tick(HotwitHost* host, double dt = 0.25) {
  const HotwitFrame frame = {.dt = dt};
  HotwitReply reply;
  OK(hotwit_host_tick(host, &frame, &reply));
  return reply;
}

static std::string json(const HotwitValue& value) {
  const char* text;
  OK(hotwit_value_json(&value, &text));
  return text;
}

static HotwitValue ask(HotwitHost* host, const char* request, const std::string& argument) {
  const HotwitValue given = {.type = HOTWIT_JSON, .text = argument.c_str()};
  HotwitValue answer;
  OK(hotwit_host_request(host, request, &given, &answer));
  return answer;
}

static HotwitValue entry(const HotwitValue& table, std::string_view key) {
  for (uint32_t i = 0; i < table.count; i++) {
    if (table.items[i].key == key) return table.items[i];
  }
  return {};
}

static std::string act_of(HotwitHost* host) {
  HotwitActivity activity;
  OK(hotwit_host_activity(host, ENEMY, &activity));
  return activity.act ? text_of(activity.act) : "";
}

// The watcher works on another thread, so the number of ticks that a save takes is not fixed.
static HotwitNote tick_until(HotwitHost* host, uint32_t kind) {
  for (int ticks = 0; ticks < 50'000'000; ticks++, std::this_thread::yield()) {
    const HotwitReply reply = tick(host, 0);
    for (size_t i = 0; i < reply.note_count; i++) {
      if (reply.notes[i].kind == kind) return reply.notes[i];
    }
  }
  CHECK(!"the save was noticed");
}

static void saves_reach_a_living_agent() {
  HotwitHost* host = open_host();
  OK(hotwit_host_watch_files(host));
  begin_duel(host);
  CHECK(act_of(host) == "walk");

  const char* file = "methods/dungeon/plan.lua";
  const std::string before = read(file), field = "attack_range_m = 1.5";
  std::ofstream(folder / file) << "\nreturn {{";
  const HotwitNote refusal = tick_until(host, HOTWIT_ERROR);
  CHECK(!strcmp(refusal.file, file) && refusal.line == 2 && strstr(refusal.text, "plan.lua:2: "));

  std::ofstream(folder / file) << std::string(before).replace(before.find(field), field.size(), "attack_range_m = 4");
  CHECK(!strcmp(tick_until(host, HOTWIT_RELOADED).file, file));
  tick(host);
  CHECK(act_of(host) == "attack");
  OK(hotwit_host_free(host));
  std::ofstream(folder / file) << before;
}

struct Seen {
  HotwitHost* host;
  std::set<std::string> stages;
};

static uint32_t sneak(void* user, HotwitProposal* proposal) {
  static const HotwitValue quietly = {.type = HOTWIT_TEXT, .text = "sneak", .key = "name"};
  FAILS(hotwit_host_attend_editor(static_cast<Seen*>(user)->host), HOTWIT_BUSY, "another call");
  FAILS(hotwit_host_free(static_cast<Seen*>(user)->host), HOTWIT_BUSY, "another call");
  if (proposal->kind != HOTWIT_OPERATE || proposal->name != name("animate")) return HOTWIT_ALLOW;
  proposal->args = &quietly;
  return HOTWIT_REPLACE;
}

static void hooks_watch_replace_and_refuse() {
  Seen seen = {stock_host(1)};
  const auto watch = [](void* user, const HotwitValue* it) {
    static_cast<Seen*>(user)->stages.insert(entry(*it, "stage").text);
  };
  OK(hotwit_host_add_hook(seen.host, sneak, watch, &seen));
  const HotwitReply reply = begin_duel(seen.host);
  CHECK(reply.start_count == 2 && !strcmp(reply.start[0].args[0].text, "sneak") && reply.start[1].args[0].id == PLAYER);
  CHECK(seen.stages.contains("plan") && seen.stages.contains("operate"));
  OK(hotwit_host_free(seen.host));

  const HotwitRule stand_still = [](void*, HotwitProposal* proposal) -> uint32_t {
    proposal->reason = "a cutscene is playing";
    return proposal->kind == HOTWIT_ACT_START ? HOTWIT_REFUSE : HOTWIT_ALLOW;
  };
  HotwitHost* host = stock_host(1);
  OK(hotwit_host_add_hook(host, stand_still, nullptr, nullptr));
  ask(host, "trace", R"({"on": true})");
  const HotwitReply refused = begin_duel(host);
  const HotwitValue trace = {
      .type = HOTWIT_LIST, .count = static_cast<uint32_t>(refused.trace_count), .items = refused.trace};
  CHECK(refused.start_count == 0 && json(trace).find("a cutscene is playing") != std::string::npos);
  OK(hotwit_host_free(host));

  host = stock_host(1);
  OK(hotwit_host_add_hook(
      host, [](void*, HotwitProposal*) { return 99u; }, nullptr, nullptr));
  const HotwitReply garbled = begin_duel(host);
  CHECK(garbled.start_count == 0 && garbled.note_count == 1 && strstr(garbled.notes[0].text, "99 is not a verdict"));
  OK(hotwit_host_free(host));
}

static uint64_t checksum(HotwitHost* host) {
  HotwitSnapshot* snapshot;
  uint64_t checksum;
  OK(hotwit_host_snapshot(host, &snapshot));
  OK(hotwit_snapshot_checksum(snapshot, &checksum));
  OK(hotwit_snapshot_free(snapshot));
  return checksum;
}

static void a_save_file_carries_on_under_a_pack() {
  HotwitHost *host = open_host(), *shipped;
  HotwitSnapshot *saved, *loaded;
  HotwitProject* project;
  const uint8_t* bytes;
  size_t count;
  begin_duel(host);
  OK(hotwit_host_snapshot(host, &saved));
  OK(hotwit_snapshot_bytes(saved, &bytes, &count));
  OK(hotwit_snapshot_from_bytes(bytes, count, &loaded));

  const std::string pack = read("minds.hotwit");
  OK(hotwit_project_unpack(reinterpret_cast<const uint8_t*>(pack.data()), pack.size(), &project));
  OK(hotwit_host_new(project, 99, &shipped));
  CHECK(checksum(shipped) != checksum(host));
  HotwitRestored restored;
  OK(hotwit_host_roll_back(shipped, saved, nullptr));
  OK(hotwit_host_load_game(shipped, loaded, &restored));
  CHECK(restored.operate_count > 0 && restored.without_args_count == 0 && restored.mindless_count == 0);
  const HotwitOperate& chase = restored.operates[restored.operate_count - 1];
  CHECK(chase.agent == 1 && chase.arg_count == 1 && json(chase.args[0]) == "2");
  OK(hotwit_host_restore(shipped, loaded));
  OK(hotwit_host_reload(shipped, project));
  tick(host), tick(shipped);
  CHECK(act_of(shipped) == "walk");
  CHECK(json(ask(shipped, "inspect", "1")) == json(ask(host, "inspect", "1")));
  for (HotwitHost* it : {host, shipped}) OK(hotwit_host_free(it));
}

static void a_scored_run_becomes_a_preset() {
  HotwitHost* host = open_host();
  ask(host, "begin_run", R"({"mind": "dungeon", "goal": "default"})");
  begin_duel(host);
  const std::string run = json(entry(ask(host, "end_run", R"({"metrics": {"chase_s": 3}})"), "run"));
  CHECK(entry(ask(host, "rate", R"({"score": 4, "run": )" + run + "}"), "scores").number == 1);
  ask(host, "save_preset", R"({"mind": "dungeon", "name": "from_c"})");
  OK(hotwit_host_free(host));

  host = open_host();
  CHECK(json(ask(host, "presets", R"("dungeon")")).find("from_c") != std::string::npos);
  const char* address;
  OK(hotwit_host_serve_editor(host, 0, &address));
  CHECK(std::string_view(address).starts_with("http://127.0.0.1:"));
  OK(hotwit_host_attend_editor(host));
  OK(hotwit_host_free(host));
}

int main(int, char** argv) {
  folder = argv[1];
  saves_reach_a_living_agent();
  hooks_watch_replace_and_refuse();
  a_save_file_carries_on_under_a_pack();
  a_scored_run_becomes_a_preset();
}
