-- What a monster keeps from one think to the next. Units are named by id, so all of it outlasts a reload.
-- `action`, `key` and `sort` together mark one action of a unit: see `books.mark`.

---@return table
local function unit_state()
  return {
    unit = false,
    -- When its interval last began, or -1; and how far into a range of intervals that one reaches, from 0 to 1.
    waits_from_s = -1,
    spread = 0,
    -- "first" while that is its wait before a first firing, and "let_off" once a fight's end has let it off.
    stage = false,
    fired_at_s = -1,
    -- What failing has added to its priority.
    aged = 0,
    -- The think in which it was switched on, and the last in which its conditions failed.
    on_at = 0,
    failed_at = -1,
    -- `vars.lost_hp` when it last fired.
    lost_hp = 0,
    -- What held it back at its last check: a condition's place, "chance", "moving" or "failing".
    held = false,
  }
end

--- `repeats` is how many casts have gone before, for one that is repeated without being queued.
---@return table
local function timer()
  return { unit = false, action = 0, key = 0, sort = 0, set_at_s = 0, due_s = 0, repeats = 0, event = 0 }
end

---@type State
return {
  plan = {
    -- The key of the rows that all this was last fitted to.
    book = 0,
    -- The monster that those were for, as text.
    monster = false,
    thinks = 0,
    -- The last action of the running unit, and when and how often it is still to be repeated.
    action = 0,
    key = 0,
    sort = 0,
    repeats = 0,
    repeat_at_s = 0,
    -- The serial of the event that set the running unit off, and likewise the one that moves.
    unit_event = 0,
    mover_event = 0,
    next_timer_s = 0,
    -- The threat list has emptied, and units have not been checked since.
    has_left_combat = false,
    last_hp = 0,
    -- The unit that last began.
    last_unit = false,
    -- The unit that only moves and whose turn it is, and how many of its moves it has started.
    mover = false,
    moves_started = 0,
    moves_mark = false,
    -- When it last became free to start the next.
    move_free_s = 0,
  },
  vars = {
    born_at_s = 0,
    in_combat = false,
    combat_since_s = 0,
    -- All the hp that it has lost in this life. Healing takes none of it back.
    lost_hp = 0,
    -- What `set_target` picked: a memory, or "self".
    target = false,
  },
  act = {
    unit = false,
    action = 0,
    key = 0,
    sort = 0,
    is_move = false,
    is_on_self = false,
    skill = false,
    -- It is aimed at the top of the threat list, and so ends when another gets there.
    goes_by_threat = false,
  },
  lists = {
    -- The units that are on, and those that are off.
    active = unit_state(),
    resting = unit_state(),
    -- Those that an edit has taken away, with their timers. The next edit may bring them back.
    gone_active = unit_state(),
    gone_resting = unit_state(),
    gone_timers = timer(),
    run_list = { unit = false, priority = 0, event = 0 },
    timers = timer(),
    -- How many times an event condition has come about since its unit was last checked.
    news = { unit = false, key = 0, count = 0, event = 0 },
    -- Those whom it has just hit, and may turn out to have killed.
    struck = { id = false, at_s = 0 },
    hits = { at_s = 0, type = 0, element = 0, amount = 0, count = 1 },
    -- The hp of others, for a condition on what they have lost. `id` is a percept's `_serial`.
    marks = { unit = false, key = 0, id = 0, percent = 0 },
  },
}
