// What a game can get wrong, in plain C. After all of it, the host still works and has taken no frame.

#include <math.h>

#include "check.h"

static HotwitHost* host;

static HotwitStatus tick(HotwitFrame frame) {
  HotwitReply reply;
  return hotwit_host_tick(host, &frame, &reply);
}

static HotwitStatus set(HotwitEntity entity) { return tick((HotwitFrame){.set = &entity, .set_count = 1}); }

static HotwitStatus prop(HotwitValue value) { return set((HotwitEntity){.props = &value, .prop_count = 1}); }

static void null_pointers(void) {
  HotwitProject* project;
  HotwitReply reply;
  HotwitFrame frame = {0};
  FAILS(hotwit_project_open(NULL, &project), HOTWIT_NULL, "`folder` is null");
  FAILS(hotwit_project_stock(NULL), HOTWIT_NULL, "`project` is null");
  FAILS(hotwit_project_unpack(NULL, 9, &project), HOTWIT_NULL, "`bytes` is null, but its count is 9");
  FAILS(hotwit_host_new(NULL, 1, &host), HOTWIT_NULL, "`project` is null");
  FAILS(hotwit_host_tick(NULL, &frame, &reply), HOTWIT_NULL, "`host` is null");
  FAILS(hotwit_host_tick(host, NULL, &reply), HOTWIT_NULL, "`frame` is null");
  FAILS(hotwit_host_tick(host, &frame, NULL), HOTWIT_NULL, "`reply` is null");
  FAILS(hotwit_host_restore(host, NULL), HOTWIT_NULL, "`snapshot` is null");
  FAILS(tick((HotwitFrame){.set_count = 2}), HOTWIT_NULL, "`set` is null");
  FAILS(set((HotwitEntity){.flags = HOTWIT_HAS_HOME}), HOTWIT_NULL, "set[0]: `extra` is null");
  FAILS(prop((HotwitValue){.key = "hp", .type = HOTWIT_TEXT}), HOTWIT_NULL, "set[0]: props: hp: `text` is null");
  OK(hotwit_host_free(NULL));
}

static void stale_handles(void) {
  HotwitHost* freed = stock_host(1);
  HotwitSnapshot* snapshot;
  OK(hotwit_host_snapshot(freed, &snapshot));
  OK(hotwit_host_free(freed));
  HotwitHost* newer = stock_host(1);
  FAILS(hotwit_host_restore(freed, snapshot), HOTWIT_STALE, "`host` has been freed");
  FAILS(hotwit_host_free(freed), HOTWIT_STALE, "`host` has been freed");
  FAILS(hotwit_host_attend_editor((HotwitHost*)snapshot), HOTWIT_STALE, "is not a host");
  FAILS(hotwit_project_free((HotwitProject*)&freed), HOTWIT_STALE, "is not a project");
  OK(hotwit_snapshot_free(snapshot));
  FAILS(hotwit_host_restore(newer, snapshot), HOTWIT_STALE, "`snapshot` has been freed");
  OK(hotwit_host_free(newer));
}

static void bad_text(void) {
  HotwitName number;
  HotwitProject* project;
  FAILS(hotwit_name("caf\xe9", &number), HOTWIT_NOT_UTF8, "`text` is not UTF-8 after byte 3");
  FAILS(hotwit_project_open("\xff", &project), HOTWIT_NOT_UTF8, "`folder`");
  FAILS(hotwit_host_request(host, "\xff", NULL, NULL), HOTWIT_NOT_UTF8, "`name`");
  FAILS(prop((HotwitValue){.key = "\xff"}), HOTWIT_NOT_UTF8, "set[0]: props: `key`");
  FAILS(prop((HotwitValue){.key = "a", .type = HOTWIT_TEXT, .text = "\xc3"}), HOTWIT_NOT_UTF8, "a: `text`");
  FAILS(prop((HotwitValue){.key = "a", .type = HOTWIT_JSON, .text = "{"}), HOTWIT_REFUSED, "is not JSON");
}

static void bad_data(void) {
  HotwitProject* project;
  HotwitSnapshot* snapshot;
  HotwitActivity activity;
  HotwitValue circle = {.key = "a", .type = HOTWIT_LIST, .items = &circle, .count = 1};
  HotwitValue zone = {.key = "zone", .type = HOTWIT_LIST};
  FAILS(prop(circle), HOTWIT_REFUSED, "32 deep");
  FAILS(prop((HotwitValue){.key = "a", .type = 77}), HOTWIT_REFUSED, "`type` is 77");
  FAILS(prop((HotwitValue){.type = HOTWIT_NUMBER}), HOTWIT_REFUSED, "neither `name` nor `key`");
  FAILS(prop((HotwitValue){.key = "hp", .type = HOTWIT_NUMBER, .number = NAN}), HOTWIT_REFUSED, "hp");
  FAILS(set((HotwitEntity){.kind = 123456}), HOTWIT_REFUSED, "`kind` is 123456");
  FAILS(set((HotwitEntity){.mind = name("dungoen")}), HOTWIT_REFUSED, "did you mean `dungeon`");
  FAILS(set((HotwitEntity){.flags = 1u << 30}), HOTWIT_REFUSED, "means nothing");
  FAILS(set((HotwitEntity){.flags = HOTWIT_ALIVE | HOTWIT_DEAD}), HOTWIT_REFUSED, "contradict");
  FAILS(tick((HotwitFrame){.dt = -1}), HOTWIT_REFUSED, "dt");
  FAILS(tick((HotwitFrame){.directions = &zone, .direction_count = 1}), HOTWIT_REFUSED, "unknown field `zone`");
  FAILS(hotwit_host_request(host, "inspekt", NULL, NULL), HOTWIT_REFUSED, "did you mean `inspect`");
  FAILS(hotwit_host_activity(host, 9, &activity), HOTWIT_REFUSED, "9 is not an agent");
  FAILS(hotwit_project_unpack((const uint8_t*)"text", 4, &project), HOTWIT_REFUSED, "not a pack");
  FAILS(hotwit_snapshot_from_bytes((const uint8_t*)"{", 1, &snapshot), HOTWIT_REFUSED, "snapshot");
  CHECK(hotwit_project_open("no such folder", &project) != HOTWIT_OK && strstr(hotwit_error(), "no such folder"));
}

int main(void) {
  HotwitFrame frame = {.dt = 0.1};
  HotwitReply reply;
  host = stock_host(1);
  null_pointers();
  stale_handles();
  bad_text();
  bad_data();
  OK(hotwit_host_tick(host, &frame, &reply));
  CHECK(reply.tick == 1);
  OK(hotwit_host_free(host));
  return 0;
}
