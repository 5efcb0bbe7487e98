-- Every Act and Operate passes here before the game sees it. To watch, refuse or replace them, a project
-- defines any of these in scripts/add/hooks.lua:
--
--   function hooks.act_start(agent, name, target)   -- may return another Act's name
--   function hooks.act_end(agent, name, outcome)    -- may return another outcome
--   function hooks.operate(agent, name, args)       -- may return another name, and other args
--
-- Return nothing to allow it, or false and a reason to refuse it.

---@type Hooks
local hooks = {}

return hooks
