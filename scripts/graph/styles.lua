-- Styles allow or forbid nodes, and skew values. They stack, later ones winning: character, order, seat, zone.

local host = require("host")
local notes = require("graph.notes")

local styles = {}

--- Whether the styles leave any work under a node. Conditions and side effects are none, and a zone may never come.
---@param node Behaviour
---@param forbidden table<Behaviour, string>
---@param seen table<Behaviour, boolean>
---@return boolean
local function has_anything_to_do(node, forbidden, seen)
  if forbidden[node] or seen[node] then
    return false
  end
  seen[node] = true
  for _, child in ipairs(node.children) do
    if has_anything_to_do(child, forbidden, seen) then
      return true
    end
  end
  return not node.children[1] and not node.is_aside and node.def.type ~= "check" and node.def.type ~= "zone"
end

--- Each forbidden node, with the style that had the last word.
---@param graph Graph
---@param worn string[]
---@return table<Behaviour, string>
local function forbidden_by(graph, worn)
  local forbidden = {}
  for _, def in ipairs(graph.method.nodes) do
    forbidden[graph.nodes[def.name]] = def.allowed == false and "none allows it" or nil
  end
  for _, name in ipairs(worn) do
    local style = graph.method.styles[name]
    for _, node in ipairs(style and style.allow or {}) do
      forbidden[graph.nodes[node]] = nil
    end
    for _, node in ipairs(style and style.forbid or {}) do
      forbidden[graph.nodes[node]] = name
    end
  end
  return forbidden
end

---@param graph Graph
---@param worn string[]
---@return Outfit
local function new_outfit(graph, worn)
  return { worn = worn, key = table.concat(worn, "."), forbidden = forbidden_by(graph, worn), with = {} }
end

---@param graph Graph
---@param outfit Outfit
---@param style string?
---@return Outfit
local function with(graph, outfit, style)
  if not style then
    return outfit
  elseif not outfit.with[style] then
    local worn = table.clone(outfit.worn)
    table.insert(worn, style)
    outfit.with[style] = new_outfit(graph, worn)
  end
  return outfit.with[style]
end

---@param graph Graph
---@param worn string[]
---@param forbidden table<Behaviour, string>
local function warn_of(graph, worn, forbidden)
  for _, name in ipairs(worn) do
    if not graph.method.styles[name] then
      host.warn(("there is no style `%s`"):format(name))
    end
  end
  if worn[1] and not has_anything_to_do(graph.root, forbidden, {}) then
    host.warn(("the styles %s leave nothing to do"):format(table.concat(worn, " + ")))
  end
end

--- A mind's own styles may be texts of one agent's own, so they are looked up afresh too.
---@param graph Graph
---@return Outfit
local function with_own(graph)
  local outfit = graph.outfit or new_outfit(graph, {})
  graph.outfit = outfit
  for _, style in ipairs(graph.method.style) do
    outfit = with(graph, outfit, style)
  end
  return outfit
end

--- What is forbidden is so at once. The host skews the values from the next think on.
---@param think Think
---@param order live.Order?
---@param zone BoardZone?
function styles.wear(think, order, zone)
  local agent, graph, method = think.agent, think.graph, think.method
  local outfit = with_own(graph)
  if order or zone or method.seats[1] then
    outfit = with(graph, outfit, order and order.style)
    outfit = with(graph, outfit, method.seats[1] and method.seats[tostring(agent.self.seat)])
    outfit = with(graph, outfit, zone and zone.style)
  end
  local worn, key = outfit.worn, outfit.key
  think.forbidden = outfit.forbidden

  local is_new = (method.styles[1] or worn[1]) and notes.get(agent, false, false, "styles") ~= key
  if is_new or worn[1] and not think.frames[1] then
    warn_of(graph, worn, think.forbidden)
  end
  if is_new then
    notes.set(agent, false, false, "styles", key)
    host.wear(worn)
    host.wake_at(0)
  end
end

return styles
