// A game server in C++20. The `guard` mind keeps a gate at 40 Hz, while a raider walks up and duels it.
//
//   guard_server [PROJECT]   plays in real time; with a folder from `hotwit new`, it serves the editor too
//   guard_server --fast      plays as fast as it can

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

#include "hotwit.h"

namespace {

constexpr uint64_t GUARD = 1, RAIDER = 2;
constexpr int TICKS_PER_S = 40, MATCH_S = 40;

void check(HotwitStatus status) {
  if (status != HOTWIT_OK) {
    std::fprintf(stderr, "hotwit: %s\n", hotwit_error());
    std::exit(1);
  }
}

HotwitName name(const char* text) {
  HotwitName name;
  check(hotwit_name(text, &name));
  return name;
}

HotwitValue number(HotwitName name, double number) { return {.name = name, .type = HOTWIT_NUMBER, .number = number}; }

const HotwitValue& argument(const HotwitOperate& operate, HotwitName name) {
  static const HotwitValue nil{};
  const HotwitValue* end = operate.args + operate.arg_count;
  const HotwitValue* found = std::find_if(operate.args, end, [&](const HotwitValue& it) { return it.name == name; });
  return found == end ? nil : *found;
}

// Names are looked up once, so that a frame has no text in it.
const HotwitName HP = name("hp"), MAX_HP = name("max_hp"), FACTION = name("faction"), MONSTER = name("monster");
const HotwitName HIT = name("hit"), AMOUNT = name("amount"), CAST = name("cast"), SKILL = name("skill");

struct Cast {
  uint64_t op;
  int lands_on_tick;
  int skill;
};

struct Gate {
  double guard_hp = 2000, raider_hp = 2000;
  float raider_x = 12;
  std::vector<Cast> casts;

  // Tells the host what has changed. The arrays need only last for the call.
  HotwitReply step(HotwitHost* host, int tick) {
    const double now_s = static_cast<double>(tick) / TICKS_PER_S;
    raider_x = std::max(2.0f, raider_x - 4.0f / TICKS_PER_S);
    const bool raider_strikes = raider_x <= 2 && tick % TICKS_PER_S == 0;
    guard_hp -= raider_strikes ? 20 : 0;

    std::vector<HotwitDone> done;
    std::erase_if(casts, [&](const Cast& cast) {
      if (cast.lands_on_tick > tick) return false;
      raider_hp -= 15;
      std::printf("%5.2f s  the guard lands skill %d, and the raider has %.0f hp\n", now_s, cast.skill, raider_hp);
      done.push_back({.op = cast.op});
      return true;
    });

    // After the first frame, only the first property of each is sent.
    const HotwitValue guard[] = {number(HP, guard_hp), number(MAX_HP, 2000), number(FACTION, 2), number(MONSTER, 1)};
    const HotwitValue raider[] = {number(HP, raider_hp), number(MAX_HP, 2000), number(FACTION, 1)};
    HotwitEntity set[] = {
        {.id = GUARD, .prop_count = 1, .props = guard},
        {.id = RAIDER, .flags = HOTWIT_HAS_POS, .pos = {raider_x, 0, 0}, .prop_count = 1, .props = raider},
    };
    if (tick == 1) {
      set[0] = {.id = GUARD, .kind = MONSTER, .mind = name("guard"), .prop_count = 4, .props = guard};
      set[1].kind = name("player");
      set[1].prop_count = 3;
    }

    const HotwitValue amount = number(AMOUNT, 20);
    const HotwitEvent hit = {.name = HIT,
                             .flags = HOTWIT_HAS_TARGET | HOTWIT_HAS_SOURCE,
                             .target = GUARD,
                             .source = RAIDER,
                             .data_count = 1,
                             .data = &amount};
    const HotwitFrame frame = {.dt = 1.0 / TICKS_PER_S,
                               .set = set,
                               .set_count = 2,
                               .events = &hit,
                               .event_count = raider_strikes ? 1u : 0u,
                               .done = done.data(),
                               .done_count = done.size()};
    HotwitReply reply;
    check(hotwit_host_tick(host, &frame, &reply));
    return reply;
  }

  // This server knows only how to cast. Any other Operate is left to time out.
  void carry_out(const HotwitReply& reply, int tick) {
    for (size_t i = 0; i < reply.cancel_count; i++) {
      std::erase_if(casts, [&](const Cast& cast) { return cast.op == reply.cancel[i]; });
    }
    for (size_t i = 0; i < reply.start_count; i++) {
      const HotwitOperate& operate = reply.start[i];
      if (operate.name == CAST) {
        casts.push_back({operate.op, tick + TICKS_PER_S, static_cast<int>(argument(operate, SKILL).number)});
      }
    }
    for (size_t i = 0; i < reply.note_count; i++) std::fprintf(stderr, "%s\n", reply.notes[i].text);
  }
};

}  // namespace

int main(int argc, char** argv) {
  const bool is_fast = argc > 1 && std::string_view(argv[1]) == "--fast";
  const char* folder = argc > 1 && !is_fast ? argv[1] : nullptr;

  HotwitProject* project;
  HotwitHost* host;
  check(folder ? hotwit_project_open(folder, &project) : hotwit_project_stock(&project));
  check(hotwit_host_new(project, 1, &host));
  check(hotwit_project_free(project));
  if (folder) {
    const char* address;
    check(hotwit_host_serve_editor(host, 0, &address));
    std::fprintf(stderr, "the editor is at %s\n", address);
  }

  Gate gate;
  const auto began = std::chrono::steady_clock::now();
  for (int tick = 1; tick <= MATCH_S * TICKS_PER_S; tick++) {
    gate.carry_out(gate.step(host, tick), tick);
    if (!is_fast) std::this_thread::sleep_until(began + tick * std::chrono::milliseconds(1000 / TICKS_PER_S));
  }
  check(hotwit_host_free(host));
}
