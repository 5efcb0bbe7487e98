-- The sets of codes that a cell may use, each by its number, its name or another spelling.

---@type table<string, table<string, Code>>
return {
  cmp = {
    less = { id = 1, also = { "<" }, says = "below", test = "below" },
    greater = { id = 2, also = { ">" }, says = "above", test = "above" },
    equal = { id = 3, also = { "=", "==" }, says = "exactly", test = "is" },
  },
  comparison = {
    below = { id = 1, also = { "<", "less" }, says = "is below", test = "below" },
    above = { id = 2, also = { ">", "greater" }, says = "is above", test = "above" },
    is = { id = 3, also = { "=", "==", "equal" }, test = "is" },
    at_most = { id = 4, also = { "<=", "≤" }, says = "is at most", test = "at_most" },
    at_least = { id = 5, also = { ">=", "≥" }, says = "is at least", test = "at_least" },
    is_not = { id = 6, also = { "!=", "~=", "<>", "≠" }, says = "is not", test = "is_not" },
    has = { id = 7, test = "has" },
  },
  hit_type = { any = { id = -1, says = "any type" }, melee = { id = 1 }, spell = { id = 2 }, ranged = { id = 3 } },
  element = {
    any = { id = -1, says = "any element" },
    none = { id = 0, says = "no element" },
    fire = { id = 1 },
    light = { id = 3 },
    dark = { id = 4 },
  },
  queued = {
    no = { id = 0, also = { "false" }, says = "not queued" },
    yes = { id = 1, also = { "true", "queued" } },
  },
  target_type = require("rules.targets"),
}
