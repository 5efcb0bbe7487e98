# The globals that selene knows: Lua 5.1, and what Luau and the host add to it.
---
base: lua51
globals:
  bit32: { any: true }
  buffer: { any: true }
  utf8: { any: true }
  vector: { any: true }
  math.clamp: { args: [{ type: any }, { type: any }, { type: any }] }
  math.lerp: { args: [{ type: any }, { type: any }, { type: any }] }
  math.round: { args: [{ type: any }] }
  math.sign: { args: [{ type: any }] }
  string.split: { args: [{ type: any }, { type: any, required: false }] }
  table.clear: { args: [{ type: any }] }
  table.clone: { args: [{ type: any }] }
  table.create: { args: [{ type: any }, { type: any, required: false }] }
  table.find: { args: [{ type: any }, { type: any }, { type: any, required: false }] }
  table.freeze: { args: [{ type: any }] }
  table.isfrozen: { args: [{ type: any }] }
  table.move: { args: [{ type: any }, { type: any }, { type: any }, { type: any }, { type: any, required: false }] }
  table.pack: { args: [{ type: "..." }] }
  table.unpack: { args: [{ type: any }, { type: any, required: false }, { type: any, required: false }] }

  # host/script/vm.rs puts these in front of bridge.lua and api.lua. No script has them.
  ACT: { property: read-only }
  AGE: { property: read-only }
  ALIVE: { property: read-only }
  ASKING: { property: read-only }
  AT: { property: read-only }
  HAS_VEILS: { property: read-only }
  MOST_POINTS: { property: read-only }
  POINT: { property: read-only }
  POINT_COLUMNS: { property: read-only }
  SINGLE: { property: read-only }
  SINGLE_COLUMN: { property: read-only }
  BOXED: { property: read-only }
  DISTANCE: { property: read-only }
  DOZED: { property: read-only }
  DT: { property: read-only }
  FACING: { property: read-only }
  FIRST_MEMORY: { property: read-only }
  FLAGS: { property: read-only }
  GONE: { property: read-only }
  HAS_LEARNED: { property: read-only }
  HAS_NEWS: { property: read-only }
  STEADY_UNTIL: { property: read-only }
  HAS_MESSAGES: { property: read-only }
  HOME: { property: read-only }
  HOOKED: { property: read-only }
  ID: { property: read-only }
  IMPORTANCE: { property: read-only }
  KIND: { property: read-only }
  MEMORIES: { property: read-only }
  MEMORY_COUNT: { property: read-only }
  MESSAGE: { property: read-only }
  NOTED: { property: read-only }
  NOW: { property: read-only }
  PLAN: { property: read-only }
  POS: { property: read-only }
  RESULT: { property: read-only }
  SEEN: { property: read-only }
  SELF: { property: read-only }
  THINK_DUE: { property: read-only }
  WATCHED: { property: read-only }
