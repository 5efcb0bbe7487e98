-- What a thing offers, and how much good each of its uses would do the agent.

local observer = require("observer")

local uses = {}

---@param methods Methods
---@param target Memory
---@return live.Offer?
function uses.offer_of(methods, target)
  return methods.observe.offers[observer.kind_of(target) or target.kind]
end

---@param methods Methods
---@param target Memory|false
---@param name string|false|nil
---@return live.Use?
function uses.named(methods, target, name)
  local offer = target and name and uses.offer_of(methods, target)
  return offer and offer.uses[name] or nil
end

--- A need is how far a meter is from its best, as a share of its range. Squaring makes a pressing need count for more.
---@param agent Agent
---@param methods Methods
---@param use live.Use
---@return number
local function benefit_of(agent, methods, use)
  local meters = methods.faculties.meters --[[@as Meters?]]
  local sum = 0
  for _, meter in ipairs(meters and methods.observe.meters or {}) do
    local amount = not meter.target and use.satisfies[meter.name]
    if meters and amount then
      local range = meter.max - meter.min
      local need = math.abs(meters.value(agent, meter) - meter[meter.best]) / range
      local left = math.clamp(need - amount / range, 0, 1)
      sum = sum + need * need - left * left
    end
  end
  return sum
end

---@param agent Agent
---@param methods Methods
---@param target Memory
---@return string? name
---@return number benefit
function uses.best(agent, methods, target)
  local offer, best, most = uses.offer_of(methods, target), nil, -math.huge
  for _, use in ipairs(offer and offer.uses or {}) do
    local benefit = benefit_of(agent, methods, use)
    if benefit > most then
      best, most = use.name, benefit
    end
  end
  return best, math.clamp(most, 0, 1)
end

---@param agent Agent
---@param methods Methods
---@param use live.Use
---@param share number
function uses.make(agent, methods, use, share)
  local meters = methods.faculties.meters --[[@as Meters?]]
  for _, meter in ipairs(meters and methods.observe.meters or {}) do
    local amount = not meter.target and use.satisfies[meter.name]
    if meters and amount then
      meters.add(agent, meter, false, (meter.best == "min" and -amount or amount) * share, agent.now_s, use.name)
    end
  end
end

return uses
