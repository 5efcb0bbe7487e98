---@type Acts
return {
  chase = { operates = "go", timeout_s = 20 },
  eat = { operates = "bite" },
  rest = { operates = "purr", after = "hold" },
  lie_down = { operates = "purr" },
}
