-- `require` for scripts. It reaches only the project's scripts, which the host has compiled already, and the
-- host's own modules.

---@type table<string, function>, table<string, table>, table
local chunks, offered, bridge = ...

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
    module = chunks[name](bridge.cells, bridge.things, bridge.get_field, bridge.set_field)
    table.remove(loading)
    if type(module) ~= "table" then
      error("scripts/" .. name:gsub("%.", "/") .. ".lua:1: a script must return a table", 0)
    end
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

return require
