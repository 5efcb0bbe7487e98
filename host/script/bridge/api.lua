-- The `host` and `world` modules that scripts require. scripts/types/ documents them.
-- The names in capitals are constants that vm.rs puts in front of this file.

---@type table<string, function>, table
local native, bridge = ...

local agent, cells, views, codes = bridge.agent, bridge.cells, bridge.views, bridge.codes
local read_cell, admit, show_doing, percepts = bridge.read_cell, bridge.admit, bridge.show_doing, bridge.percepts

local host, world = {}, {}

---@type Hooks
local hooks = {}

---@param name any
---@return integer
local function code(name)
  return type(name) == "string" and (codes[name] or bridge.code_of(name))
    or error("expected a name, but got " .. type(name), 0)
end

---@param memory table|false|nil
---@return integer
local function index_of(memory)
  return memory and memory._index or -1
end

function host.trace(stage, event, fields)
  if bit32.btest(buffer.readf64(cells, FLAGS), NOTED) then
    native.trace(stage, event, fields)
  end
end

function host.explain(stage, detail)
  if agent.watched then
    native.explain(stage, detail)
  end
end

function host.explain_afresh(stage)
  if agent.watched then
    native.explain_afresh(stage)
  end
end

host.warn, host.doze, host.wake_if_moved = native.warn, native.doze, native.wake_if_moved

host.wake_at, host.begin_asking = bridge.language.wake_at, bridge.language.begin_asking

host.may_doze = bridge.language.may_doze

host.sleep, host.slow, host.think_by = native.sleep, native.slow, native.think_by

function host.turn()
  return bridge.turn
end

host.wear, host.become = native.wear, native.become

function host.possess(memory)
  native.possess(memory._index)
end

function host.raise(name, args)
  native.attach_args(args)
  native.raise(name)
end

function host.pass_node(name, target)
  return not bit32.btest(buffer.readf64(cells, FLAGS), HOOKED) or native.pass_node(code(name), index_of(target)) == 1
end

function host.new_row(list)
  return table.clone(bridge.running().starts[list] or error("there is no list named " .. tostring(list), 0))
end

function host.turn_to(act)
  agent.act = act or bridge.running().act
end

function host.start_plan(name, target, reason, why)
  if why then
    native.attach_why(why)
  end
  native.start_plan(code(name), index_of(target), code(reason))
  show_doing()
end

function host.end_plan(outcome)
  native.end_plan(code(outcome))
  show_doing()
end

---@param stage string
---@param event string
---@param name string|false
---@param reason string?
local function refused(stage, event, name, reason)
  host.trace(stage, event, { name = name, why = { reason = reason } })
end

function host.start_act(name, target, reason, why)
  if hooks.act_start then
    local ruling, cause = hooks.act_start(agent, name, target)
    if ruling == false then
      refused("act", "refuse", name, cause)
      return false, false
    elseif type(ruling) == "string" and ruling ~= name then
      name, reason = ruling, "replaced"
    end
  end
  if why then
    native.attach_why(why)
  end
  local aimed_at = native.start_act(code(name), index_of(target), code(reason), agent.act.lane)
  agent.act.name = read_cell(RESULT)
  return aimed_at ~= -2, views[aimed_at + 1] or false
end

function host.end_act(outcome)
  if hooks.act_end and agent.act.name then
    local ruling, cause = hooks.act_end(agent, agent.act.name, outcome)
    if ruling == false then
      return refused("act", "refuse_end", agent.act.name, cause)
    end
    outcome = type(ruling) == "string" and ruling or outcome
  end
  native.end_act(code(outcome), agent.act.lane)
  local final = read_cell(RESULT)
  if final then
    agent.act.name = false
  end
  return final
end

---@param lane integer
---@param name string
---@param args table<string, any>
---@param timeout_s number?
---@return integer? ticket
local function start_operate(lane, name, args, timeout_s)
  if hooks.operate then
    local ruling, more = hooks.operate(agent, name, args)
    if ruling == false then
      return refused("operate", "refuse", name, more)
    elseif type(ruling) == "string" then
      name, args = ruling, more or args
    end
  end
  native.attach_args(args)
  local ticket = native.start_operate(code(name), timeout_s or 0 / 0, lane)
  return ticket ~= 0 and ticket or nil
end

function host.start_operate(name, args, timeout_s)
  return start_operate(agent.act.lane, name, args, timeout_s)
end

function host.ask_game(name, args, timeout_s)
  return start_operate(ASKING, name, args, timeout_s)
end

function host.is_under_way(ticket)
  return native.is_under_way(ticket) == 1
end

function host.cancel_operate(ticket, outcome)
  native.cancel_operate(ticket, code(outcome))
end

function host.start_afresh(kept_lists)
  local program = bridge.running()
  program.reset()
  for name in next, program.starts do
    if not table.find(kept_lists, name) then
      agent.lists[name] = {}
    end
  end
end

function host.remember(kind, name, score, importance)
  local index = native.remember(code(kind), code(name))
  if index >= 0 then
    local memory = admit(index)
    memory.score, memory.importance = score, importance
  end
end

function host.recall(kind, name)
  local exchange, kind_code, name_code = cells, code(kind), code(name)
  for _, memory in ipairs(agent.memory) do
    local at = memory._at
    if buffer.readu32(exchange, at + KIND) == kind_code and buffer.readu32(exchange, at + ID) == name_code then
      return memory
    end
  end
  return nil
end

function host.adjust(path, share, reason)
  native.adjust(code(path), share, reason and code(reason) or 0)
end

function host.count_expect(is_met)
  native.count_expect(is_met and 1 or 0)
end

host.forget, host.scale_lessons, host.random, host.normal =
  bridge.forget, native.scale_lessons, native.random, native.normal

local list_views, most_salient, older_than = bridge.list_views, native.most_salient, native.older_than
local salient, old = table.create(64), table.create(64)

function host.most_salient(count)
  list_views(salient, SEEN, most_salient(count))
  return salient
end

function host.older_than(age_s)
  local count = older_than(age_s)
  if count > 0 or old[1] then
    list_views(old, SEEN, count)
  end
  return old
end

local look, seen, new, gone = native.look, table.create(64), table.create(64), table.create(64)

---@param value any
---@return number number
---@return integer code 0 for a number.
local function number_or_code(value)
  if type(value) == "number" then
    return value, 0
  end
  return 0, bridge.code_of(value)
end

--- Hands the host the rarer parts of a sense, and gives the common ones.
---@param sense table
---@return number index
---@return number range_m
---@return number angle_deg
---@return number attention
---@return number line_of_sight
local function aim(sense)
  local box, index = sense.box, sense.index
  if box then
    native.in_box(box.behind_m or 0, box.ahead_m or 0, box.left_m or 0, box.right_m or 0)
    if box.below_m or box.above_m then
      native.at_heights(box.below_m or math.huge, box.above_m or math.huge)
    end
  end
  if sense.faction then
    native.of_faction(code(sense.faction))
  end
  if sense.property then
    native.with_property(code(sense.property), number_or_code(sense.is))
  end
  if not index and sense.kinds then
    for _, kind in ipairs(type(sense.kinds) == "string" and { sense.kinds } or sense.kinds) do
      native.of_kind(code(kind))
    end
  end
  local line_of_sight = sense.line_of_sight == false and 0 or 1
  return (index or 0) - 1, sense.range_m or math.huge, sense.angle_deg or 360, sense.attention or 128, line_of_sight
end

local veils = bridge.veils

--- Whether the mind has kinds with conditions, which are to be asked before it notices anything.
---@return boolean
local function has_veils()
  return bit32.btest(buffer.readf64(cells, FLAGS), HAS_VEILS) and not veils.is_busy()
end

---@param sense table
local function test_veils(sense)
  if has_veils() then
    veils.test(native.list_untested_in_view(aim(sense)))
  end
end

function world.look(sense)
  test_veils(sense)
  percepts(look(aim(sense)), seen, new, gone)
  return seen, new, gone
end

function world.count(sense)
  test_veils(sense)
  local also = sense.also
  if also then
    native.also(code(also.property), also.has and 1 or 0, number_or_code(also.has or also.is))
  end
  local index, range_m, angle_deg, _, line_of_sight = aim(sense)
  return native.count(index, range_m, angle_deg, sense.enough or 0, line_of_sight)
end

function world.follow(memory)
  if has_veils() then
    veils.test(native.list_untested_memory(memory._index))
  end
  return native.follow(memory._index) == 1
end

function world.follow_threats()
  if has_veils() then
    veils.test(native.list_untested_threats())
  end
  percepts(native.follow_threats(), seen, new, gone)
  return seen, new, gone
end

local percept_fields = {
  __metatable = false,
  __index = function(percept, name)
    native.perceive(percept._place, code(name))
    return read_cell(RESULT)
  end,
  __newindex = function()
    error("a script cannot change the world; it asks the game, through an Operate", 0)
  end,
}

--- A table for each place in a survey, and those of them that the last one filled.
local all_percepts, surveyed = {}, {}

---@param count integer
---@return table[]
local function list_percepts(count)
  for place = #all_percepts, count - 1 do
    all_percepts[place + 1] = setmetatable({ _place = place, _at = 0 }, percept_fields)
  end
  table.clear(surveyed)
  return table.move(all_percepts, 1, count, 1, surveyed)
end

function world.survey(query)
  test_veils(query)
  return list_percepts(native.survey(aim(query)))
end

function world.deaths(query)
  return list_percepts(native.survey_deaths(aim(query)))
end

function world.target_of(event)
  return list_percepts(native.survey_target(event.index))[1]
end

function world.remember(percept)
  local index = native.remember_percept(percept._place)
  if index < 0 then
    return nil, false
  end
  return admit(index)
end

function world.hear_of(id)
  local index = native.hear_of(number_or_code(id))
  if index < 0 then
    return nil, false
  end
  return admit(index)
end

function world.clear_line(from, to)
  return native.clear_line(from.x, from.y, from.z, to.x, to.y, to.z) == 1
end

function world.can_see(pos)
  return native.can_see(pos.x, pos.y, pos.z) == 1
end

function world.reveal(event)
  if has_veils() then
    veils.test(native.list_untested_source(event.index))
  end
  local index = native.reveal(event.index)
  if index < 0 then
    return nil, false
  end
  return admit(index)
end

function world.is_living(memory)
  return native.is_living(memory._index) == 1
end

function world.is_hidden(memory)
  return native.is_hidden(memory._index) == 1
end

function world.is_ally(memory)
  return native.is_ally(memory._index) == 1
end

function world.believe(event)
  local index = native.believe(event.index)
  if index < 0 then
    return nil, false, false
  end
  local memory, is_new = admit(index)
  return memory, is_new, read_cell(RESULT)
end

function world.kind_of(memory)
  native.kind_of(memory._index)
  return read_cell(RESULT)
end

function world.know(kind, conditions, most)
  return veils.know(native.list_all(aim({ kinds = kind, line_of_sight = false })), conditions, most, world.kind_of)
end

function world.census(kind)
  return native.census(code(kind))
end

function world.game_sees(memory)
  native.game_sees(memory._index)
  return read_cell(RESULT)
end

function world.has_walls()
  return native.has_walls() == 1
end

world.standing = bridge.language.standing

function world.truth(memory, property)
  native.truth(memory._index, code(property))
  return read_cell(RESULT)
end

bridge.truth = world.truth

--- Loads the scripts that the bridge and compiled Methods call.
---@param require fun(name: string): table
---@param hook_files fun(): table[]
---@param join_hooks fun(files: table[]): Hooks
local function link(require, hook_files, join_hooks)
  hooks, bridge.inputs, bridge.curves = join_hooks(hook_files()), table.clone(require("inputs")), require("curves")
  for _, kind in pairs(require("planners")) do
    for name, input in pairs(kind.inputs or {}) do
      bridge.inputs[name] = input.since and bridge.inputs[name] or input
    end
  end
  bridge.faculties = require("faculties")
  for _, faculty in pairs(bridge.faculties) do
    for name, input in pairs(faculty.inputs or {}) do
      bridge.inputs[name] = bridge.inputs[name] or input
    end
  end
  bridge.run = require("loop").turn or error("scripts/loop.lua:1: this script needs a `turn` function", 0)
end

return { host = table.freeze(host), world = table.freeze(world) }, link
