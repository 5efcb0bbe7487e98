// A dungeon enemy, and a player 3 m away.

#include "check.h"

enum { ENEMY = 1, PLAYER = 2 };

static inline HotwitReply begin_duel(HotwitHost* host) {
  const HotwitValue props[] = {{.name = name("hp"), .type = HOTWIT_NUMBER, .number = 100}};
  const HotwitEntity set[] = {
      {.id = ENEMY, .kind = name("enemy"), .mind = name("dungeon"), .prop_count = 1, .props = props},
      {.id = PLAYER,
       .flags = HOTWIT_HAS_POS,
       .kind = name("player"),
       .pos = {3, 0, 0},
       .prop_count = 1,
       .props = props},
  };
  const HotwitFrame frame = {.dt = 0.25, .set = set, .set_count = 2};
  HotwitReply reply;
  OK(hotwit_host_tick(host, &frame, &reply));
  return reply;
}
