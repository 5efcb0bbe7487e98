-- Shows the exchange to the scripts as ordinary tables, and writes them back. All offsets end here.
--
-- The tables are made once and serve every agent. The fields that every think reads are copied in; the rest are
-- read from the exchange, or asked of the host, when a script wants them.
-- The names in capitals are constants that vm.rs puts in front of this file.

---@type table<string, function>, buffer, function, function
local native, cells, set_raw, move = ...

--- `turn` counts the turns that this VM has taken.
local bridge = { cells = cells, turn = 1 }

--- What each cell code stands for, and the other way round. Both are filled as codes turn up.
---@type any[], table<any, integer>
local things, codes = table.create(4096), { [false] = 1, [true] = 2 }
things[1], things[2] = false, true

--- The program of the agent whose turn it is, and the bytes in one of its memories.
---@type table, integer
local program, width = {}, 0

--- A table for each place in Memory, from 1, and those of them that are in use.
---@type table[], table[]
local views, memories = {}, table.create(64)

--- How many views point at the right bytes for this width, and how many places the agent has filled.
---@type integer, integer
local aimed, filled = 0, 0

---@type table?
local data = nil

--- The lists' tables that have rows in them at the end of a turn.
---@type table[]
local used = {}

--- Properties that are lists, by code. A game may send endless different ones, so this starts afresh when it is full.
---@type table<integer, table>, integer
local list_values, list_values_held = {}, 0

---@param code integer
---@return any
local function learn(code)
  local thing = list_values[code]
  if thing then
    return thing
  end
  thing = native.value_of(code)
  if type(thing) == "table" then
    if list_values_held == 1024 then
      list_values, list_values_held = {}, 0
    end
    list_values[code], list_values_held = thing, list_values_held + 1
  elseif thing ~= nil then
    things[code], codes[thing] = thing, code
  end
  return thing
end

--- The host has freed the texts that nothing holds, and will use their codes again.
function bridge.forget_texts()
  for code, thing in next, things do
    if type(thing) == "string" then
      things[code], codes[thing] = nil, nil
    end
  end
  list_values, list_values_held = {}, 0
end

--- Reads a cell that is known not to hold a number.
---@param at integer
---@return any
local function read_name(at)
  local code = buffer.readu32(cells, at)
  local thing = things[code]
  if thing == nil and code ~= 0 then
    return learn(code)
  end
  return thing
end

---@param at integer
---@return any
local function read_cell(at)
  local number = buffer.readf64(cells, at)
  if number == number then
    return number
  end
  return read_name(at)
end

---@param thing any
---@return integer?
local function code_of(thing)
  local code = codes[thing]
  if not code and type(thing) == "string" then
    code = native.code_of(thing)
    things[code], codes[thing] = thing, code
  end
  return code
end

---@param place string
---@param thing any
local function misfit(place, thing)
  error(place .. " was left holding a " .. type(thing) .. ", which is not what it was declared with", 0)
end

---@param at integer
---@param thing any
---@param place string
local function write_name(at, thing, place)
  buffer.writeu32(cells, at, code_of(thing or false) or misfit(place, thing))
  buffer.writeu32(cells, at + 4, BOXED)
end

---@param at integer
---@return vector
local function read_pos(at)
  return vector.create(buffer.readf64(cells, at), buffer.readf64(cells, at + 8), buffer.readf64(cells, at + 16))
end

---@param what string
---@param key any
local function no_field(what, key)
  error(what .. " has no field `" .. tostring(key) .. "`; a script declares new ones in its `state`", 0)
end

local memory_fields = { __metatable = false }

---@param view table
---@param key string
---@return any
function memory_fields.__index(view, key)
  local at, column = view._at, program.columns[key]
  if column then
    local number = buffer.readf64(cells, at + column)
    return number == number and number or read_name(at + column)
  elseif key == "pos" then
    return read_pos(at + AT)
  elseif key == "id" then
    native.id(view._index)
    return read_cell(RESULT)
  elseif key == "name" then
    return (view.kind == "review" or view.kind == "event" or view.kind == "count") and read_name(at + ID) or nil
  end
  return no_field("a memory", key)
end

---@param view table
---@param key string
---@param value any
function memory_fields.__newindex(view, key, value)
  local at = view._at
  if key == "pos" then
    buffer.writef64(cells, at + AT, value.x)
    buffer.writef64(cells, at + AT + 8, value.y)
    buffer.writef64(cells, at + AT + 16, value.z)
    buffer.writef64(cells, at + DISTANCE, vector.magnitude(value - read_pos(POS)))
  elseif key == "id" or key == "kind" or type(value) == "table" then
    error("a memory's id and kind cannot be changed, and its fields hold only numbers, text and booleans", 0)
  elseif type(value) == "number" or value == nil then
    buffer.writef64(cells, at + (program.columns[key] or no_field("a memory", key)), value or 0 / 0)
  else
    write_name(at + (program.columns[key] or no_field("a memory", key)), value, "memory." .. key)
  end
end

---@param count integer
local function aim_views(count)
  for index = aimed, count - 1 do
    local view = views[index + 1] or setmetatable({ _index = index, _at = 0 }, memory_fields)
    view._at = MEMORIES + index * width
    views[index + 1], things[FIRST_MEMORY + index], codes[view] = view, view, FIRST_MEMORY + index
  end
  aimed = count
end

--- The table for a memory that the host has just written. Any up to it that are new join the agent's list.
---@param index integer
---@return table view
---@return boolean is_new
local function admit(index)
  local is_new = index >= filled
  if index >= aimed then
    aim_views(index + 1)
  end
  while filled <= index do
    filled = filled + 1
    table.insert(memories, views[filled])
  end
  return views[index + 1], is_new
end

--- The table for a place in Memory that is not, or not yet, in the agent's list.
---@param index integer
---@return table
function bridge.view_at(index)
  if index >= aimed then
    aim_views(index + 1)
  end
  return views[index + 1]
end

---@param fetch function
---@return table
local function asked_of_host(fetch)
  return setmetatable({}, {
    __metatable = false,
    __index = function(_, name)
      fetch(code_of(name))
      return read_cell(RESULT)
    end,
    __newindex = function()
      error("a script cannot change the world; it asks the game, through an Operate", 0)
    end,
  })
end

local NO_MESSAGES = table.freeze(table.create(1))

local agent = {
  _index = SELF,
  pos = vector.zero,
  home = vector.zero,
  now_s = 0,
  dt_s = 0,
  think_due = false,
  alive = false,
  watched = false,
  has_learned = false,
  has_news = false,
  messages = NO_MESSAGES,
  memory = memories,
  plan = {},
  act = {},
  vars = {},
  lists = {},
}
local own, globals = asked_of_host(native.own), asked_of_host(native.global)
local shown_at_first = table.clone(agent)

setmetatable(agent, {
  __metatable = false,
  __index = function(_, key)
    if key == "facing" then
      return read_pos(FACING)
    elseif key == "self" or key == "globals" then
      return key == "self" and own or globals
    elseif key == "id" then
      native.id(-1)
      return read_cell(RESULT)
    elseif key == "data" then
      data = data or native.load_data() or {}
      return data
    elseif key == "methods" then
      return program.methods
    elseif key == "dozed" then
      return buffer.readf64(cells, DOZED)
    end
    return no_field("the agent", key)
  end,
  __newindex = function(_, key, value)
    -- One agent's script may have set it to nil, and the next agent still needs it.
    if shown_at_first[key] ~= nil then
      return set_raw(agent, key, value)
    end
    error("agent." .. tostring(key) .. " cannot be set; keep things in agent.data, or declare them in `state`", 0)
  end,
})

--- Makes it an error to use a field that a table does not have now, for it would not be saved.
---@param fields table
---@param what string
---@return table fields
local function only_declared(fields, what)
  local declared = table.clone(fields)
  return setmetatable(fields, {
    __metatable = false,
    __index = function(_, key)
      return declared[key] == nil and no_field(what, key) or false
    end,
    __newindex = function(held, key, value)
      return declared[key] == nil and no_field(what, key) or set_raw(held, key, value)
    end,
  })
end

--- A row for the host to fill. It will serve many agents, so nothing undeclared may be left in it.
---@param made table
---@param list string
---@return table
function bridge.new_row(made, list)
  return only_declared(table.clone(made.starts[list]), "a row of agent.lists." .. list)
end

--- Makes the tables for one layout.
---@param state string[]
---@param columns string[]
---@return table
function bridge.program(state, columns)
  local made = { plan = { name = false }, act = { name = false }, vars = {}, columns = {}, width = #columns * 8 }
  for index, name in ipairs(columns) do
    made.columns[name] = (index - 1) * 8
  end
  made.columns.id = nil
  for _, name in ipairs(state) do
    local group, key = name:match("^(.-)%.(.*)$")
    made[group][key] = false
  end
  for _, group in ipairs({ "plan", "act", "vars" }) do
    only_declared(made[group], "agent." .. group)
  end
  made.starts, made.unpack, made.pack, made.empty, made.names, made.is_tidy = {}, {}, {}, {}, {}, false
  --- Writes back a list that a turn has touched.
  function made.finish(slot, rows)
    if rows then
      made.pack[slot](rows)
      table.insert(used, made.empty[slot])
    end
  end
  made.lists = setmetatable({}, {
    __metatable = false,
    __index = function(lists, name)
      local rows = (made.unpack[name] or no_field("agent.lists", name))()
      lists[name] = rows
      return rows
    end,
  })
  return made
end

--- Brings the names of the Plan and the Act up to date. The host's ledger has the last word on them.
local function show_doing()
  program.plan.name, program.act.name = read_name(PLAN), read_name(ACT)
end

local MESSAGE_TYPES = { "event", "operate_ended", "died", "force_plan", "force_act", "review" }

--- native/messages.rs fills the cells.
---@return table[]
local function read_messages()
  local messages = {}
  for index = 0, math.huge do
    local message_type = MESSAGE_TYPES[native.message(index)]
    if not message_type then
      break
    end
    local is_event, more = message_type == "event", read_name(MESSAGE + 80) and native.more_of_message(index)
    messages[index + 1] = {
      type = message_type,
      index = index,
      name = read_cell(MESSAGE),
      ticket = read_cell(MESSAGE + 8),
      outcome = read_cell(MESSAGE + 16),
      at_s = read_cell(MESSAGE + 24),
      source_id = read_cell(MESSAGE + 32),
      target_id = read_cell(MESSAGE + 40),
      is_source = read_cell(MESSAGE + 48),
      is_target = read_cell(MESSAGE + 56),
      target = read_cell(MESSAGE + 64),
      score = read_cell(MESSAGE + 72),
      pos = read_cell(MESSAGE + 88) and read_pos(MESSAGE + 88),
      data = is_event and (more or {}) or nil,
    }
    if not is_event and read_name(MESSAGE + 80) then
      messages[index + 1].result = more
    end
  end
  return messages
end

--- Drops all but the first items of a list. Asking for its length would cost more than this does.
---@param list table[]
---@param count integer
local function cut(list, count)
  while list[count + 1] do
    list[count + 1], count = nil, count + 1
  end
end

--- Empties the lists, which a turn that failed has left as they were.
---@param made table
local function tidy(made)
  for slot, name in ipairs(made.names) do
    table.clear(made.empty[slot])
    made.lists[name] = made.empty[slot]
  end
end

---@param entering table
function bridge.enter(entering)
  local exchange, shown, listed, all = cells, agent, memories, views
  if entering.width ~= width then
    width, aimed = entering.width, 0
  end
  if not entering.is_tidy then
    tidy(entering)
  end
  program, data, entering.is_tidy = entering, nil, false
  bridge.turn = bridge.turn + 1
  shown.plan, shown.act, shown.vars, shown.memory = entering.plan, entering.act, entering.vars, listed
  shown.lists = entering.lists

  local flags, count = buffer.readf64(exchange, FLAGS), buffer.readf64(exchange, MEMORY_COUNT)
  shown.now_s, shown.dt_s = buffer.readf64(exchange, NOW), buffer.readf64(exchange, DT)
  shown.pos, shown.home = read_pos(POS), read_pos(HOME)
  shown.think_due, shown.alive = bit32.btest(flags, THINK_DUE), bit32.btest(flags, ALIVE)
  shown.watched, shown.has_learned = bit32.btest(flags, WATCHED), bit32.btest(flags, HAS_LEARNED)
  shown.has_news = bit32.btest(flags, HAS_NEWS)

  if count > aimed then
    aim_views(count)
  end
  move(all, 1, count, 1, listed)
  cut(listed, count)
  filled = count

  shown.messages = bit32.btest(flags, HAS_MESSAGES) and read_messages() or NO_MESSAGES
end

---@return table
function bridge.running()
  return program
end

function bridge.leave()
  if data then
    native.keep_data(data)
  end
  -- Only now, since a script may have put one list's table under another's name.
  for place = #used, 1, -1 do
    table.clear(used[place])
    used[place] = nil
  end
  program.is_tidy = true
end

--- Fills a list with memories whose places the host has written from `at` on.
---@param list table[]
---@param at integer
---@param count integer
local function list_views(list, at, count)
  local exchange, all = cells, views
  for place = 1, count do
    list[place] = all[buffer.readu32(exchange, at + (place - 1) * 8)]
  end
  cut(list, count)
end

--- Sorts what the last look found into three lists.
---@param seen_count integer
---@param seen table[]
---@param new table[]
---@param gone table[]
function bridge.percepts(seen_count, seen, new, gone)
  local known, count, gone_count = filled, buffer.readf64(cells, MEMORY_COUNT), buffer.readf64(cells, RESULT)
  if count > known or new[1] then
    table.clear(new)
    for index = known, count - 1 do
      new[index - known + 1] = admit(index)
    end
  end
  list_views(seen, SEEN, seen_count)
  if gone_count > 0 or gone[1] then
    list_views(gone, GONE, gone_count)
  end
end

---@param view table
function bridge.forget(view)
  local place = table.find(memories, view)
  if place then
    table.remove(memories, place)
    program.release(view)
    buffer.writeu32(cells, view._at + KIND, 0)
  end
end

bridge.agent, bridge.views, bridge.admit, bridge.show_doing = agent, views, admit, show_doing
bridge.read_cell, bridge.read_name, bridge.read_pos, bridge.write_name = read_cell, read_name, read_pos, write_name
bridge.list_views, bridge.things, bridge.code_of, bridge.misfit = list_views, things, code_of, misfit
bridge.load_list, bridge.keep_list, bridge.NONE = native.load_list, native.keep_list, NO_MESSAGES
bridge.get_field, bridge.set_field, bridge.codes = memory_fields.__index, memory_fields.__newindex, codes

return bridge
