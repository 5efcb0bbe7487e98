-- The monsters' rules are in the spreadsheet beside this file.

---@type RulesPlanMethod
return {
  kind = "rules",
  table = "rules.csv",
  think_interval_s = 0,
  metres_per_unit = 1,
  hit = "hit",
}
