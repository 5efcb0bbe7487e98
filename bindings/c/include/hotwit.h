// hotwit's C interface. cbindgen writes this file from bindings/c/src; docs/c.md is the manual.
//
// Every call but hotwit_error gives a HotwitStatus, and writes to its last arguments only if that is HOTWIT_OK.
// A struct that is all zeros is empty. Text is UTF-8 and ends in NUL. Nothing that you pass in is kept after the
// call, and an array may be null when its count is 0. Units are metres and seconds; y is up.

#ifndef HOTWIT_H
#define HOTWIT_H

#include <stddef.h>
#include <stdint.h>

// An entity's or an event's flag: `pos` is given.
#define HOTWIT_HAS_POS 1

// `facing` is given.
#define HOTWIT_HAS_FACING 2

// It comes back to life.
#define HOTWIT_ALIVE 4

// It dies: its Plan ends, and its death Act runs.
#define HOTWIT_DEAD 8

// It is an agent no longer.
#define HOTWIT_NO_MIND 16

// Walls decide what it sees again, after HOTWIT_HAS_SEES.
#define HOTWIT_SEES_BY_WALLS 32

// `extra->presets` is given.
#define HOTWIT_HAS_PRESETS 64

// `extra->values` is given.
#define HOTWIT_HAS_VALUES 128

// `extra->home` is given.
#define HOTWIT_HAS_HOME 256

// `extra->sees` is given.
#define HOTWIT_HAS_SEES 512

// `extra->paths` is given.
#define HOTWIT_HAS_PATHS 1024

// An event's, a proposal's or an activity's flag: `target` is given.
#define HOTWIT_HAS_TARGET 2048

// An event's flag: `source` is given.
#define HOTWIT_HAS_SOURCE 4096

// A frame's flag: `walls` are all the walls from now on, even if there are none.
#define HOTWIT_HAS_WALLS 8192

// An entity's flag: it takes the place of any that has its id, even one that the frame removes.
#define HOTWIT_NEW 16384

// A proposal's kind: an Act is about to start. A replacement may change `name` and `target`.
#define HOTWIT_ACT_START 0

// An Act is about to end. A replacement may change `outcome`.
#define HOTWIT_ACT_END 1

// A graph's node is about to start. It cannot be replaced.
#define HOTWIT_NODE_START 2

// An Operate is about to go to the game. A replacement may change `name` and `args`.
#define HOTWIT_OPERATE 3

// A verdict: let it through.
#define HOTWIT_ALLOW 0

// Let the proposal through as the hook has changed it.
#define HOTWIT_REPLACE 1

// Stop it, for `reason`.
#define HOTWIT_REFUSE 2

// A note's kind: the new contents of `file` took effect before this tick.
#define HOTWIT_RELOADED 0

// A save was refused, or a script was stopped. The game can go on.
#define HOTWIT_ERROR 1

// Something that a designer should know.
#define HOTWIT_WARNING 2

// A value's type: nothing. As a property, it makes that one unknown.
#define HOTWIT_NIL 0

// `number` is 0 for false.
#define HOTWIT_BOOL 1

// In `number`. Coming out, a whole one that is not negative is in `id` too, and that is how to read an entity.
#define HOTWIT_NUMBER 2

// An entity, in `id`. Coming out, only one too large for `number` to hold exactly has this type.
#define HOTWIT_ID 3

// In `text`. Coming out, `count` is its bytes.
#define HOTWIT_TEXT 4

// A position, in `pos`. Going in only: one comes out as a list of three numbers, with `pos` filled as well.
#define HOTWIT_POS 5

// `count` values in `items`.
#define HOTWIT_LIST 6

// `count` values in `items`, each with a name or a key.
#define HOTWIT_TABLE 7

// Any of the above, as JSON in `text`. Going in only.
#define HOTWIT_JSON 8

// What came of a call. With anything but HOTWIT_OK it has changed nothing, and hotwit_error says why.
enum HotwitStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  HOTWIT_OK = 0,
  // The project, frame, snapshot or request has something wrong in it.
  HOTWIT_REFUSED = 1,
  // A file could not be read or written.
  HOTWIT_FILE = 2,
  // A pointer or a handle that is needed is null.
  HOTWIT_NULL = 3,
  // A handle has been freed, or never was one of this type.
  HOTWIT_STALE = 4,
  // Some text is not UTF-8.
  HOTWIT_NOT_UTF8 = 5,
  // The host is in another call: this one came from a hook, or from a second thread.
  HOTWIT_BUSY = 6,
  // This library was built without the `editor` feature.
  HOTWIT_UNSUPPORTED = 7,
  // A bug in hotwit. The host that met it can only be freed; other hosts are unharmed.
  HOTWIT_PANIC = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HotwitStatus HotwitStatus;
#else
typedef int32_t HotwitStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Runs the agents of one game world. Any thread may call it, but only one at a time.
typedef struct HotwitHost HotwitHost;

// One revision of the scripts, Methods and presets, with nothing wrong in it. It never changes, any thread may use
// it, and it may be freed while hosts run it.
typedef struct HotwitProject HotwitProject;

// All of a host's state at one tick. It never changes, and any thread may use it.
typedef struct HotwitSnapshot HotwitSnapshot;

// A kind, a mind, a property, an Operate or any other name. One text has one number, for every host in the
// process, but not from one process to the next. 0 is no name.
typedef uint32_t HotwitName;

// A property, an argument or any other plain data.
typedef struct HotwitValue {
  // What it is called, where it needs a name. Coming out, only the arguments of Operates and signals have this.
  HotwitName name;
  // One of HOTWIT_NIL to HOTWIT_JSON.
  uint32_t type;
  // A number, or a boolean.
  double number;
  // An entity.
  uint64_t id;
  // A position.
  float pos[3];
  // The length of `items`.
  uint32_t count;
  // Text, or JSON.
  const char *text;
  // What is in a list or a table.
  const struct HotwitValue *items;
  // What it is called, as text. Going in, it is read if `name` is 0, which is slower.
  const char *key;
} HotwitValue;

// What an agent is about to do. What a hook points it at is read just after the hook returns, so it must not be
// on the hook's stack.
typedef struct HotwitProposal {
  // One of HOTWIT_ACT_START to HOTWIT_OPERATE.
  uint32_t kind;
  // HOTWIT_HAS_TARGET.
  uint32_t flags;
  // Whose it is.
  uint64_t agent;
  // An Operate's id.
  uint64_t op;
  // What an Act or a node is aimed at.
  uint64_t target;
  // The Act, node or Operate.
  HotwitName name;
  // How an Act is ending.
  HotwitName outcome;
  // An Operate's arguments.
  const struct HotwitValue *args;
  // Their number.
  size_t arg_count;
  // Why it is refused, for the trace. It may be left null.
  const char *reason;
} HotwitProposal;

// Gives HOTWIT_ALLOW, HOTWIT_REPLACE or HOTWIT_REFUSE.
typedef uint32_t (*HotwitRule)(void *user, struct HotwitProposal *proposal);

// Is told of each trace record of every agent, as a table that lasts for the call.
typedef void (*HotwitWatch)(void *user, const struct HotwitValue *record);

// A walking distance.
typedef struct HotwitPath {
  // The entity at its end.
  uint64_t to;
  // Its length.
  float metres;
} HotwitPath;

// The parts of an entity that few updates have. Each replaces what the entity had.
typedef struct HotwitExtra {
  // Later ones win.
  const HotwitName *presets;
  // Its own Method values, each named by its PATH.
  const struct HotwitValue *values;
  // The entities that the game's own physics says it has a line to.
  const uint64_t *sees;
  // How far it would have to walk to some entities.
  const struct HotwitPath *paths;
  // The length of `presets`.
  uint32_t preset_count;
  // The length of `values`.
  uint32_t value_count;
  // The length of `sees`.
  uint32_t see_count;
  // The length of `paths`.
  uint32_t path_count;
  // Where it belongs. At first that is where it appeared.
  float home[3];
} HotwitExtra;

// A new entity, or the parts of one that have changed. With a mind, it is an agent.
typedef struct HotwitEntity {
  // The game's own.
  uint64_t id;
  // HOTWIT_HAS_POS to HOTWIT_HAS_PATHS, and HOTWIT_NEW.
  uint32_t flags;
  // What kind of thing it is, or 0 to leave that.
  HotwitName kind;
  // Makes it an agent or swaps its mind, or 0 to leave that.
  HotwitName mind;
  // Where it is.
  float pos[3];
  // Which way it faces. It starts as +x.
  float facing[3];
  // The length of `props`.
  uint32_t prop_count;
  // Merged by name with those that it has.
  const struct HotwitValue *props;
  // Null, unless a flag names one of its members.
  const struct HotwitExtra *extra;
} HotwitEntity;

// A vertical wall of no thickness.
typedef struct HotwitWall {
  // One end of its foot.
  float from[3];
  // The other.
  float to[3];
  // How far it rises, or 0 if nothing sees over it.
  float height_m;
} HotwitWall;

// Something that has happened.
typedef struct HotwitEvent {
  // One of the events that the game declares.
  HotwitName name;
  // HOTWIT_HAS_TARGET, HOTWIT_HAS_SOURCE and HOTWIT_HAS_POS.
  uint32_t flags;
  // Whom it happened to.
  uint64_t target;
  // Who or what caused it.
  uint64_t source;
  // Where it happened, if not at its target or source.
  float pos[3];
  // The length of `data`.
  uint32_t data_count;
  // Anything else by name, such as an `amount`.
  const struct HotwitValue *data;
} HotwitEvent;

// The game's word that an Operate has finished.
typedef struct HotwitDone {
  // The Operate's id.
  uint64_t op;
  // 0 if it worked.
  uint32_t failed;
  // What came of it, or null.
  const struct HotwitValue *result;
} HotwitDone;

// Everything that has changed since the last tick.
typedef struct HotwitFrame {
  // The time that has passed.
  double dt;
  // HOTWIT_HAS_WALLS, which is needed only to take them all away.
  uint32_t flags;
  // Entities to create or update.
  const struct HotwitEntity *set;
  // Their number.
  size_t set_count;
  // Entities that are gone.
  const uint64_t *remove;
  // Their number.
  size_t remove_count;
  // What every agent knows, merged by name.
  const struct HotwitValue *globals;
  // Their number.
  size_t global_count;
  // All the walls, when they have changed.
  const struct HotwitWall *walls;
  // Their number.
  size_t wall_count;
  // What has happened.
  const struct HotwitEvent *events;
  // Their number.
  size_t event_count;
  // Operates that have finished.
  const struct HotwitDone *done;
  // Their number.
  size_t done_count;
  // Any other keys of the pipe's frame, such as `zones`, `squads` and `orders`, each as a value of that name.
  const struct HotwitValue *directions;
  // Their number.
  size_t direction_count;
} HotwitFrame;

// One request to the game. It runs until a frame reports it done, or a reply cancels it.
typedef struct HotwitOperate {
  // Its id, which is never used again. A signal's is 0.
  uint64_t op;
  // Who is asking.
  uint64_t agent;
  // One that the game declares.
  HotwitName name;
  // The length of `args`.
  uint32_t arg_count;
  // Its arguments, sorted by key.
  const struct HotwitValue *args;
} HotwitOperate;

// A squad has moved on to another order.
typedef struct HotwitOrderChange {
  // The squad.
  const char *squad;
  // Its order now.
  const char *order;
} HotwitOrderChange;

// A line for the game's log.
typedef struct HotwitNote {
  // HOTWIT_RELOADED, HOTWIT_ERROR or HOTWIT_WARNING.
  uint32_t kind;
  // The line of `file`, or 0.
  uint32_t line;
  // The file, from the project's root, or null.
  const char *file;
  // All of it in words, with the place.
  const char *text;
} HotwitNote;

// The answer to a frame. Carry out `cancel` first, then `start`. What it points at lasts until the host's next tick.
typedef struct HotwitReply {
  // How many frames have been accepted.
  uint64_t tick;
  // Game time.
  double time;
  // Operates to begin.
  const struct HotwitOperate *start;
  // Their number.
  size_t start_count;
  // Operates to abandon. They need no `done`.
  const uint64_t *cancel;
  // Their number.
  size_t cancel_count;
  // The events that agents have raised. They need no `done`.
  const struct HotwitOperate *signals;
  // Their number.
  size_t signal_count;
  // The squads that have moved on.
  const struct HotwitOrderChange *orders;
  // Their number.
  size_t order_count;
  // Reloads, errors and warnings.
  const struct HotwitNote *notes;
  // Their number.
  size_t note_count;
  // What the traced agents did, and why: a table for each record.
  const struct HotwitValue *trace;
  // Their number.
  size_t trace_count;
} HotwitReply;

// What an agent is doing.
typedef struct HotwitActivity {
  // The Plan that it holds, or 0.
  HotwitName plan;
  // The Act that is running, or 0.
  HotwitName act;
  // HOTWIT_HAS_TARGET.
  uint32_t flags;
  // What that Act is aimed at.
  uint64_t target;
} HotwitActivity;

// What a game needs to know of a snapshot that it has restored. What it points at lasts until the host's next restore.
// Warnings of what no longer fits come in the next reply.
typedef struct HotwitRestored {
  // The Operates that are under way, oldest first. No reply will start them, and each still needs its `done`.
  const struct HotwitOperate *operates;
  // Their number.
  size_t operate_count;
  // Those of them whose arguments are not known, because the snapshot is of format version 1.
  const uint64_t *without_args;
  // Their number.
  size_t without_args_count;
  // The entities that are no longer agents, because their mind has gone.
  const uint64_t *mindless;
  // Their number.
  size_t mindless_count;
} HotwitRestored;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds a hook, after those that there are. Either function may be null. They are called on the thread that is in
// the host, until it is freed, and must not throw or jump out. A call from them to this host is HOTWIT_BUSY.
HotwitStatus hotwit_host_add_hook(struct HotwitHost *host,
                                  HotwitRule rule,
                                  HotwitWatch watch,
                                  void *user);

// Makes a host with an empty world. The same seed, project and frames always give the same replies.
HotwitStatus hotwit_host_new(const struct HotwitProject *project, uint64_t seed, struct HotwitHost **host);

// Frees a host, and stops its watcher and its editor. Null is let be.
HotwitStatus hotwit_host_free(struct HotwitHost *host);

// Advances the agents by one frame. One with anything wrong in it is refused whole, and the last reply still stands.
HotwitStatus hotwit_host_tick(struct HotwitHost *host,
                              const struct HotwitFrame *frame,
                              struct HotwitReply *reply);

// Tells whether hotwit_host_tick would refuse a frame, and why. It advances nothing.
HotwitStatus hotwit_host_check(struct HotwitHost *host, const struct HotwitFrame *frame);

// The problem in one of the last reply's notes, as hotwit_error_problems has each, or nil for a reload. It lasts as
// long as the reply.
HotwitStatus hotwit_host_note_problem(struct HotwitHost *host,
                                      size_t note,
                                      struct HotwitValue *problem);

// Answers any of the pipe's requests, such as `inspect`, `edit`, `trace`, `presets`, `begin_run`, `end_run`, `rate`
// or `save_preset`. `argument` and `answer` may be null. What the answer points at lasts until the next request.
HotwitStatus hotwit_host_request(struct HotwitHost *host,
                                 const char *name,
                                 const struct HotwitValue *argument,
                                 struct HotwitValue *answer);

// Tells what an agent is doing. Unlike the request `inspect`, it is cheap enough for every frame.
HotwitStatus hotwit_host_activity(struct HotwitHost *host, uint64_t agent, struct HotwitActivity *activity);

// Tells how many agents the last tick left held back, because a turn failed, was stopped, or has had to wait.
HotwitStatus hotwit_host_held(struct HotwitHost *host, uint64_t *count);

// Runs another revision of the project from now on. Agents keep their Memory, Plan and running Act.
HotwitStatus hotwit_host_reload(struct HotwitHost *host, const struct HotwitProject *project);

// Reloads the project whenever its files are saved. A reply's notes say what came of each save.
HotwitStatus hotwit_host_watch_files(struct HotwitHost *host);

// Serves the editor for this host on this machine, at any free port if `port` is 0, and watches its files.
// `address` is what to open in a browser, and lasts for good.
HotwitStatus hotwit_host_serve_editor(struct HotwitHost *host, uint16_t port, const char **address);

// Lets the editor work while the game is paused. Each tick does this by itself.
HotwitStatus hotwit_host_attend_editor(struct HotwitHost *host);

// Gives the number of a name. Ask once, and keep it.
HotwitStatus hotwit_name(const char *text, HotwitName *name);

// Gives the text of a name, which lasts for good.
HotwitStatus hotwit_name_text(HotwitName name, const char **text);

// Reads a folder that has `methods/` in it, or a pack. A refusal lists every problem in every file.
HotwitStatus hotwit_project_open(const char *folder, struct HotwitProject **project);

// Reads the bytes of a file that `hotwit pack` has made. It touches no file, and can store no run.
HotwitStatus hotwit_project_unpack(const uint8_t *bytes, size_t count, struct HotwitProject **project);

// The built-in sample minds.
HotwitStatus hotwit_project_stock(struct HotwitProject **project);

// Makes another project, with a mod's folder laid over this one.
HotwitStatus hotwit_project_with_mod(const struct HotwitProject *project,
                                     const char *folder,
                                     struct HotwitProject **modded);

// Frees a project. Null is let be.
HotwitStatus hotwit_project_free(struct HotwitProject *project);

// Saves everything, in memory. It is cheap enough to do on every tick for a hundred agents.
HotwitStatus hotwit_host_snapshot(struct HotwitHost *host, struct HotwitSnapshot **snapshot);

// Rolls back to a snapshot from hotwit_host_snapshot, or loads one from hotwit_snapshot_from_bytes as a saved game.
// The next two functions also give the Operates that are under way.
HotwitStatus hotwit_host_restore(struct HotwitHost *host,
                                 const struct HotwitSnapshot *snapshot);

// Takes up a saved game. What no longer fits the project is let go, and the host's own tuning trial goes on.
// `restored` may be null.
HotwitStatus hotwit_host_load_game(struct HotwitHost *host,
                                   const struct HotwitSnapshot *snapshot,
                                   struct HotwitRestored *restored);

// Goes back to just the state of a snapshot, with any tuning trial that was under way in it. `restored` may be null.
HotwitStatus hotwit_host_roll_back(struct HotwitHost *host,
                                   const struct HotwitSnapshot *snapshot,
                                   struct HotwitRestored *restored);

// Gives bytes for the game's save file. They last until the snapshot is freed.
HotwitStatus hotwit_snapshot_bytes(const struct HotwitSnapshot *snapshot,
                                   const uint8_t **bytes,
                                   size_t *count);

// Reads what hotwit_snapshot_bytes gave, in this release or an earlier one.
HotwitStatus hotwit_snapshot_from_bytes(const uint8_t *bytes, size_t count, struct HotwitSnapshot **snapshot);

// The same for two hosts that are in the same state, in any process. Peers can compare it to find a desync.
HotwitStatus hotwit_snapshot_checksum(const struct HotwitSnapshot *snapshot, uint64_t *checksum);

// Frees a snapshot. Null is let be.
HotwitStatus hotwit_snapshot_free(struct HotwitSnapshot *snapshot);

// Why this thread's last failed call failed, one problem to a line. It lasts until the next one fails.
const char *hotwit_error(void);

// The same as a list with a table for each problem, as the pipe has them: its `kind` and `message`, and any `file`,
// `line`, `entity`, `agent` and `path`. It lasts until this thread asks again.
HotwitStatus hotwit_error_problems(struct HotwitValue *problems);

// Spells a value as JSON, for a log. The text lasts until this thread spells another.
HotwitStatus hotwit_value_json(const struct HotwitValue *value, const char **json);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOTWIT_H */
