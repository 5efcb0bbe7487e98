-- Joins the hooks of several files into one of each. Each is asked in turn about what those before it have left, and the
-- first refusal stands.

--- The files that have a hook, with that hook.
---@param files { file: string, hooks: table }[]
---@param name string
---@return { file: string, hook: function }[]
local function having(files, name)
  local found = {}
  for _, each in ipairs(files) do
    found[#found + 1] = each.hooks[name] and { file = each.file, hook = each.hooks[name] } or nil
  end
  return found
end

---@param files { file: string, hooks: table }[]
---@return Hooks
return function(files)
  local hooks = {}
  local starts, ends, operates = having(files, "act_start"), having(files, "act_end"), having(files, "operate")

  hooks.act_start = starts[1]
    and function(agent, name, target)
      for _, each in ipairs(starts) do
        local ruling, cause = each.hook(agent, name, target)
        if ruling == false then
          return false, cause or each.file
        end
        name = type(ruling) == "string" and ruling or name
      end
      return name
    end

  hooks.act_end = ends[1]
    and function(agent, name, outcome)
      for _, each in ipairs(ends) do
        local ruling, cause = each.hook(agent, name, outcome)
        if ruling == false then
          return false, cause or each.file
        end
        outcome = type(ruling) == "string" and ruling or outcome
      end
      return outcome
    end

  hooks.operate = operates[1]
    and function(agent, name, args)
      for _, each in ipairs(operates) do
        local ruling, more = each.hook(agent, name, args)
        if ruling == false then
          return false, more or each.file
        elseif type(ruling) == "string" then
          name, args = ruling, more or args
        end
      end
      return name, args
    end

  return hooks
end
