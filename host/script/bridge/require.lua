-- `require` for scripts. It reaches only the project's scripts, which the host has compiled already, and the
-- host's own modules. A script's table also gets the entries of the files in scripts/add/ that are named after it.

--- `additions` has the names of the chunks that add to each module. `place_of` gives a chunk's file, and an entry's line.
---@type table<string, function>, table<string, table>, table, table<string, string[]>, fun(chunk: string, entry: string?)
local chunks, offered, bridge, additions, place_of = ...

-- Planning reads Memory, never the world, so only these scripts get the world.
local MAY_READ_THE_WORLD = { observer = true, reviewer = true }

---@type table<string, table>
local loaded = {}
---@type string[]
local loading = {}

--- Whatever a script kept in a module would be lost on reload and missing from snapshots, and every mind shares it.
---@param subject table
---@param seen table<table, true>
local function freeze_deeply(subject, seen)
  seen[subject] = true
  for _, part in next, subject do
    if type(part) == "table" and not seen[part] then
      freeze_deeply(part, seen)
    end
  end
  local behind = getmetatable(subject)
  if type(behind) == "table" and not seen[behind] then
    freeze_deeply(behind, seen)
  end
  if not table.isfrozen(subject) and behind ~= false then
    table.freeze(subject)
  end
end

---@type table<table, true>
local frozen = {}

---@param name string
---@return table
local function run(name)
  local module =
    chunks[name](bridge.cells, bridge.things, bridge.get_field, bridge.set_field, bridge.meter, bridge.stop)
  if type(module) ~= "table" then
    error(place_of(name) .. ":1: a script must return a table", 0)
  end
  return module
end

--- Adds to a module's table. Meanwhile `require` gives it as it stands, so an entry can build on those before it.
---@param name string
---@param module table
local function add_to(name, module)
  local owners, names_by_id = {}, {}
  ---@param chunk string
  ---@param key string
  ---@param clash string
  ---@param other string
  local function refuse(chunk, key, clash, other)
    local file, line = place_of(chunk, tostring(key))
    local other_file, other_line = place_of(owners[other] or name, tostring(other))
    error(("%s:%d: `%s` %s %s, line %d"):format(file, line, tostring(key), clash, other_file, other_line), 0)
  end

  for key, entry in pairs(module) do
    if type(entry) == "table" and type(entry.id) == "number" then
      names_by_id[entry.id] = key
    end
  end
  for _, chunk in ipairs(additions[name]) do
    loaded[chunk] = run(chunk)
    for key, entry in pairs(loaded[chunk]) do
      local id = type(entry) == "table" and type(entry.id) == "number" and entry.id
      -- A project may have had a name before the stock did.
      local gives_way = not owners[key] and type(module[key]) == "table" and module[key].since
      if module[key] ~= nil and not gives_way then
        refuse(chunk, key, "is also defined in", key)
      elseif id and names_by_id[id] then
        refuse(chunk, key, ("has the id %s, and so has `%s` in"):format(id, names_by_id[id]), names_by_id[id])
      elseif id then
        names_by_id[id] = key
      end
      module[key], owners[key] = entry, chunk
    end
  end
  for _, chunk in ipairs(additions[name]) do
    freeze_deeply(loaded[chunk], frozen)
  end
end

---@param name string
---@return table
local function require(name)
  if name == "world" and not MAY_READ_THE_WORLD[loading[#loading]] then
    error("only observer.lua and reviewer.lua may read the world; other scripts read Memory", 0)
  elseif offered[name] or loaded[name] then
    return offered[name] or loaded[name]
  elseif table.find(loading, name) then
    error("these scripts require each other in a circle: " .. table.concat(loading, ", ") .. ", " .. name, 0)
  end

  local module = {}
  if chunks[name] then
    table.insert(loading, name)
    module = run(name)
    -- Hooks do not clash: every file's are asked.
    if additions[name] and name ~= "hooks" then
      module = table.isfrozen(module) and table.clone(module) or module
      loaded[name] = module
      add_to(name, module)
    end
    table.remove(loading)
  else
    -- A folder is a table of its scripts.
    for other in pairs(chunks) do
      local folder, stem = other:match("^(.*)%.([^.]*)$")
      if folder == name then
        module[stem] = require(other)
      end
    end
    if next(module) == nil then
      error("there is no script named `" .. tostring(name) .. "` in scripts/", 0)
    end
  end
  loaded[name] = module
  freeze_deeply(module, frozen)
  return module
end

---@return { file: string, hooks: table }[]
local function hook_files()
  local files = { { file = place_of("hooks"), hooks = require("hooks") } }
  for _, chunk in ipairs(additions.hooks or {}) do
    table.insert(files, { file = place_of(chunk), hooks = require(chunk) })
  end
  return files
end

return require, hook_files
